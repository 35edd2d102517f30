version: 1
kind: machine
description: Creality Falcon 10 W
tool: laser
bed_width: 400mm # Rayforge's device profiles
bed_height: 415mm
