extends: laser-plywood-3mm
description: Acrylic of 3 mm, cut by a CO2 laser
material: acrylic
kerf: 0.19mm # 0.15 to 0.23 mm: laser504.com, help.ponoko.com
bridge: 2.5mm
speed: 10
