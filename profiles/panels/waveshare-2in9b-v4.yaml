# Source: waveshareteam/e-Paper, epd2in9b_V4.py. Also for Good Display's GDEM029C90.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 2.9 inch B V4, black, white and red
width: 128
height: 296
method: dither
# Not measured on this panel: black, white and red of epaper-dithering's 3.97 inch palette.
inks: {black: "#0a070e", white: "#adb2ae", red: "#55180e"}
panel:
  controller: ssd1680
  planes:
    - {command: 0x24, codes: [0, 1, 1]}
    - {command: 0x26, codes: [0, 0, 1]}
  init: reset, 200ms, wait, 12, wait, 01 27 01 00, 3C 05, 21 00 80, 18 80, wait
  refresh: 22 F7, 20, busy, wait
  sleep: 10 01
  busy_timeout: 60s
