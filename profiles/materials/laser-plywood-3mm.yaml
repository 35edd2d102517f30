extends: laser-card
description: Plywood of 3 mm, cut by a CO2 laser
material: plywood
kerf: 0.2mm # laser504.com, kerf table
min_web: 1.5mm # cutlasercut.com: under 1 mm is fragile, and the sheet's thickness is sturdy
min_hole: 1mm
bridge: 3mm # Rayforge's holding tabs are 3 to 4 mm
max_span: 70mm
speed: 15
