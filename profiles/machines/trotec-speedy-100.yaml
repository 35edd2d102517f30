version: 1
kind: machine
description: Trotec Speedy 100
tool: laser
bed_width: 610mm # unverified
bed_height: 305mm
