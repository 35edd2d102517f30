# Source: waveshareteam/e-Paper, epd7in3g.py. Inks: epaper-dithering's 3.97 inch
# palette, not measured on this panel.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 7.3 inch G, black, white, yellow and red
width: 800
height: 480
method: dither
inks:
  black: "#0a070e"
  white: "#adb2ae"
  yellow: "#ac8000"
  red: "#55180e"
panel:
  controller: bwry
  planes:
    - {command: 0x10, bits: 2, codes: [0, 1, 2, 3]}
  init: |
    reset, 200ms, wait, 30ms, AA 49 55 20 08 09 18, 01 3F, 00 4F 69, 05 40 1F 1F 2C, 08 6F 1F 1F 22
    06 6F 1F 14 14, 03 00 54 00 44, 60 02 00, 30 08, 50 3F, 61 03 20 01 E0, E3 2F, 84 01
    04, wait
  refresh: 12 01, busy, wait
  sleep: 02 00, wait, 07 A5
  busy_timeout: 90s
