version: 1
kind: machine
description: xTool D1 Pro 20 W
tool: laser
bed_width: 430mm # Rayforge's device profiles
bed_height: 390mm
