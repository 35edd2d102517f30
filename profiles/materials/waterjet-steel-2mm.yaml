extends: laser-card
description: Sheet steel of 2 mm, cut by a waterjet
material: steel
tool: waterjet
kerf: 0.9mm # 0.76 to 1 mm: metalcreature.com, bigbluesaw.com
min_web: 2mm
min_hole: 2.5mm
bridge: 3mm
max_span: 100mm
border: 10mm
speed: 10
