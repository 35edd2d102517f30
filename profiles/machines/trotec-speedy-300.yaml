version: 1
kind: machine
description: Trotec Speedy 300
tool: laser
bed_width: 726mm # unverified
bed_height: 432mm
