# Source: waveshareteam/e-Paper, epd7in5b_V2.py.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 7.5 inch B V2, black, white and red
width: 800
height: 480
method: dither
# Not measured on this panel: black, white and red of epaper-dithering's 3.97 inch palette.
inks: {black: "#0a070e", white: "#adb2ae", red: "#55180e"}
panel:
  controller: uc8179
  planes:
    - {command: 0x10, codes: [0, 1, 1]}
    - {command: 0x13, codes: [0, 0, 1]}
  init: reset, 200ms, 01 07 07 3F 3F, 06 17 17 28 17, 00 0F, 61 03 20 01 E0, 15 00, 50 11 07, 60 22
  refresh: 04, 100ms, wait, 12, busy, wait
  sleep: 02, wait, 07 A5
  busy_timeout: 60s
