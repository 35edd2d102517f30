# A frame that will not pack into the file limit is made in black and white instead.
version: 1
extends: trmnl
description: TRMNL, 4 greys, as PNG
depth: 2
