# Size: ciromattia/kcc, image.py, and NiLuJe/FBInk, fbink_device_id.c. Never tried on a real device.
version: 1
extends: e-reader
description: Kobo Libra 2 and H2O
width: 1264
height: 1680
