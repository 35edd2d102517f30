version: 1
kind: machine
description: USCutter MH-721
tool: blade
bed_width: 600mm # Inkcut's device list
