# Size: waveshareteam/e-Paper, epd1in54_V2.py. That driver uploads a waveform; these steps
# use the chip's built-in one, as the SSD1680 panels do.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 1.54 inch V2, black and white
width: 200
height: 200
panel:
  controller: ssd1681
  planes:
    - {command: 0x24, codes: [0, 1]}
  init: reset, wait, 12, wait, 01 C7 00 00, 3C 05, 18 80, wait
  refresh: 22 F7, 20, busy, wait
  sleep: 10 01
  partial:
    init: 3C 80
    refresh: 22 FF, 20, busy, wait
