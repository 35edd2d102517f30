# The figures of all materials are starting values that have not met a real machine.
# `einkpipe coupon` measures your own.
version: 1
kind: cutter
description: Card of about 0.3 mm, laser cut
material: card
tool: laser
method: texture
model: texture-1
kerf: 0.08mm # laserengravingservice.co.uk, artwork guide
min_web: 1mm # lasercutpaper.com gives 0.35 to 0.5 mm as the very least
min_hole: 0.5mm
bridge: 1.5mm
max_span: 40mm
speed: 40
