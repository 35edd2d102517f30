# Size: ciromattia/kcc, image.py, and NiLuJe/FBInk, fbink_device_id.c. Never tried on a real device.
version: 1
extends: kindle
description: Kindle Oasis 2 and 3
width: 1264
height: 1680
