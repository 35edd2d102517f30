version: 1
kind: machine
description: OMTech Polar
tool: laser
bed_width: 508mm # Rayforge's device profiles
bed_height: 305mm
