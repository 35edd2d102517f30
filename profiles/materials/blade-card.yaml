extends: laser-card
description: Card, cut by a craft cutter's blade
tool: blade
kerf: 0mm
min_web: 1.5mm # as for vinyl: a blade drags where a beam does not
min_hole: 1.5mm
bridge: 2mm
max_span: 50mm
max_shapes: 5000
speed: 50
