# Source: SolderedElectronics/Inkplate-Arduino-library, Inkplate6Color.cpp. The board needs
# MicroPython and the bridge: einkpipe bridge install --board inkplate-6color.
# Tested against the emulator only, never on a real panel.
version: 1
extends: waveshare-5in65-f
description: Inkplate 6COLOR, 7-colour ACeP, through the bridge
panel:
  init: |
    reset, 200ms, wait, 00 EF 08, 01 37 00 05 05, 03 00, 06 C7 C7 1D, 41 00, 50 37, 60 20
    61 02 58 01 C0, E3 AA, 100ms, 50 37
  sleep: 02, 1000ms # no deep sleep: the library says that waking from it browns the board out
  mirror: true
  flip: true
