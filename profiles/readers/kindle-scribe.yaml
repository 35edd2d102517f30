# Size: ciromattia/kcc, image.py, and NiLuJe/FBInk, fbink_device_id.c. Never tried on a real device.
version: 1
extends: kindle
description: Kindle Scribe 1 and 2
width: 1860
height: 2480
