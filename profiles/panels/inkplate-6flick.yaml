# Source: SolderedElectronics/Inkplate-Arduino-library, src/boards/ and Peripheral_Mode.
# Tested against the emulator only, never on a real panel.
version: 1
extends: inkplate-6
description: Inkplate 6FLICK with its stock firmware, 8 greys
width: 1024
height: 758
