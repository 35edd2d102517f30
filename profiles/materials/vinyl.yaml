version: 1
kind: cutter
description: Adhesive vinyl, cut by a blade, with a weeding border
material: PVC vinyl
tool: blade
backed: true
method: texture
model: texture-1
min_web: 1.5mm # tapeworks.com: strokes of 0.46 mm can barely be weeded
min_hole: 2mm # hexio.co.uk: no piece under 2 x 2 mm
max_shapes: 5000
speed: 80
