# Source: waveshareteam/e-Paper, epd7in3e.py. Inks: epaper-dithering 6.1.1, Spectra V2.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 7.3 inch E, Spectra 6
width: 800
height: 480
method: dither
inks:
  black: "#1f1829"
  white: "#a8b4b6"
  yellow: "#b4ad00"
  red: "#711813"
  blue: "#24468b"
  green: "#32543c"
panel:
  controller: spectra6
  planes:
    - {command: 0x10, bits: 4, codes: [0, 1, 2, 3, 5, 6]}
  init: |
    reset, wait, 30ms, AA 49 55 20 08 09 18, 01 3F, 00 5F 69, 03 00 54 00 44, 05 40 1F 1F 2C
    06 6F 1F 17 49, 08 6F 1F 1F 22, 30 03, 50 3F, 60 02 00, 61 03 20 01 E0, 84 01, E3 2F
  refresh: 04, wait, 12 00, busy, wait
  sleep: 02 00, wait, 07 A5
  busy_timeout: 90s
