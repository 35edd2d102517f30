# Source: SolderedElectronics/Inkplate-Arduino-library, src/boards/ and Peripheral_Mode.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Inkplate 6 with its stock firmware, 8 greys
width: 800
height: 600
depth: 3 # or 1, which sends a quarter of the bytes
panel:
  controller: inkplate
