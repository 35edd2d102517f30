version: 1
kind: machine
description: Ortur Laser Master 3
tool: laser
bed_width: 400mm # Rayforge's device profiles
bed_height: 400mm
