# Source: waveshareteam/e-Paper, epd2in9_V2.py, with the chip's built-in waveform as GxEPD2
# uses it. Partial refreshes and greys would need an uploaded one.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 2.9 inch V2, black and white
width: 128
height: 296
panel:
  controller: ssd1680
  planes:
    - {command: 0x24, codes: [0, 1]}
  init: reset, wait, 12, wait, 01 27 01 00, 3C 05, 21 00 80, 18 80, wait
  refresh: 22 F7, 20, busy, wait
  sleep: 10 01
