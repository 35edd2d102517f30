# Size: ciromattia/kcc, image.py, and NiLuJe/FBInk, fbink_device_id.c. Never tried on a real device.
version: 1
extends: e-reader
description: Kobo Clara HD and 2E
width: 1072
height: 1448
