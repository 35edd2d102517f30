version: 1
kind: machine
description: xTool S1
tool: laser
bed_width: 498mm # unverified
bed_height: 319mm
