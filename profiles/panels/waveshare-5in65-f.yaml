# Source: waveshareteam/e-Paper, epd5in65f.py. Inks: pimoroni/inky, inky_uc8159.py.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 5.65 inch F, 7-colour ACeP
width: 600
height: 448
method: dither
inks:
  black: "#393039"
  white: "#ffffff"
  green: "#3a5b46"
  blue: "#3d3b5e"
  red: "#9c484b"
  yellow: "#d0be47"
  orange: "#b16a49"
panel:
  controller: acep
  planes:
    - {command: 0x10, bits: 4, codes: [0, 1, 2, 3, 4, 5, 6]}
  init: |
    600ms, reset, 200ms, wait, 00 EF 08, 01 37 00 23 23, 03 00, 06 C7 C7 1D, 30 3C, 41 00, 50 37
    60 22, 61 02 58 01 C0, E3 AA, 100ms, 50 37
  refresh: 04, wait, 12, busy, wait
  sleep: 02, 1000ms, 07 A5 # BUSY stays low after this chip's power-off
  busy_timeout: 90s
