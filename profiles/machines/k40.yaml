version: 1
kind: machine
description: K40 with the stock board
tool: laser
bed_width: 300mm # inside the defaults of MeerK40t and K40 Whisperer
bed_height: 200mm
