# Size: ciromattia/kcc, image.py, and NiLuJe/FBInk, fbink_device_id.c. Never tried on a real device.
version: 1
extends: kindle
description: Kindle Paperwhite 5
width: 1236
height: 1648
