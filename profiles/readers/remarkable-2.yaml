# Size: ciromattia/kcc, image.py, and NiLuJe/FBInk, fbink_device_id.c. Never tried on a real device.
version: 1
extends: e-reader
description: reMarkable 2
width: 1404
height: 1872
