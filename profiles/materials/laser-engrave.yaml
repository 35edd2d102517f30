extends: laser-plywood-3mm
description: Dots engraved on plywood as a PNG, with an outline to cut
operation: engrave
dot_pitch: 0.1mm # 254 DPI
openings: dark # the burn is darker than the wood
