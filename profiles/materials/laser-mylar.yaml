extends: laser-card
description: A spray stencil in Mylar of 0.1 to 0.25 mm, laser cut
material: Mylar
kerf: 0.2mm # unverified
min_hole: 0.8mm
openings: dark
border: 10mm
