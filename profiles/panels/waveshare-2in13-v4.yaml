# Source: waveshareteam/e-Paper, epd2in13_V4.py.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 2.13 inch V4, black and white
width: 122
height: 250
panel:
  controller: ssd1680
  planes:
    - {command: 0x24, codes: [0, 1]}
  init: reset, wait, 12, wait, 01 F9 00 00, 3C 05, 21 00 80, 18 80, wait
  refresh: 22 F7, 20, busy, wait
  sleep: 10 01
  partial:
    init: 3C 80
    refresh: 22 FF, 20, busy, wait
