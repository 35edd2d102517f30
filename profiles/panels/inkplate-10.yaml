# Source: SolderedElectronics/Inkplate-Arduino-library, src/boards/ and Peripheral_Mode.
# Tested against the emulator only, never on a real panel.
version: 1
extends: inkplate-6
description: Inkplate 10 with its stock firmware, 8 greys
width: 1200
height: 825
