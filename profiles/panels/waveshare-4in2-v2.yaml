# Source: waveshareteam/e-Paper, epd4in2_V2.py. Greys would need an uploaded waveform.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 4.2 inch V2, black and white
width: 400
height: 300
panel:
  controller: ssd1683
  planes:
    - {command: 0x24, codes: [0, 1]}
  init: reset, wait, 12, wait, 21 40 00, 3C 05, wait
  refresh: 22 F7, 20, busy, wait
  sleep: 10 01
  partial:
    init: 3C 80, 21 00 00
    refresh: 22 FF, 20, busy, wait
