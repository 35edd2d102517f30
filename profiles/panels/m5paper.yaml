# Source: m5stack/M5EPD, src/M5EPD_Driver.cpp, which sets VCOM to -2.30V; this profile leaves it.
# The board needs MicroPython and the bridge: einkpipe bridge install --board m5paper.
# Tested against the emulator only, never on a real panel.
version: 1
extends: it8951-6in
description: M5Paper, 16 greys, through the bridge
width: 960
height: 540
panel:
  init: reset, 1000ms # the panel's power switch stands in for a reset line
  reset_ms: 100
