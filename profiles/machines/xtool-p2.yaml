version: 1
kind: machine
description: xTool P2
tool: laser
bed_width: 600mm # unverified
bed_height: 308mm
