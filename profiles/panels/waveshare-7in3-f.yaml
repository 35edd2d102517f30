# Source: waveshareteam/e-Paper, epd7in3f.py. Inks: paperlesspaper/epdoptimize.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 7.3 inch F, 7-colour ACeP
width: 800
height: 480
method: dither
inks:
  black: "#191e21"
  white: "#f1f1f1"
  green: "#53a428"
  blue: "#31318f"
  red: "#d20e13"
  yellow: "#f3cf11"
  orange: "#b85e1c"
panel:
  controller: acep
  planes:
    - {command: 0x10, bits: 4, codes: [0, 1, 2, 3, 4, 5, 6]}
  init: |
    reset, wait, 30ms, AA 49 55 20 08 09 18, 01 3F 00 32 2A 0E 2A, 00 5F 69, 03 00 54 00 44
    05 40 1F 1F 2C, 06 6F 1F 1F 22, 08 6F 1F 1F 22, 13 00 04, 30 3C, 41 00, 50 3F, 60 02 00
    61 03 20 01 E0, 82 1E, 84 00, 86 00, E3 2F, E0 00, E6 00
  refresh: 04, wait, 12 00, busy, wait
  sleep: 02 00, wait, 07 A5
  busy_timeout: 90s
