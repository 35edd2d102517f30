extends: vinyl
description: Heat-transfer vinyl, cut by a blade from the back, so mirrored
material: heat-transfer vinyl
min_hole: 1.5mm # Spreadshirt asks for elements of 1.5 mm
mirror: true
