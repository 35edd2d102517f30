extends: laser-card
description: Paper, laser cut
material: paper
min_web: 0.8mm
bridge: 1.2mm
max_span: 30mm
speed: 60
