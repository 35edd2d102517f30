# Source: pimoroni/inky, inky_el133uf1.py. Inks: epaper-dithering 6.1.1, Spectra V2.
# The bridge needs a second chip select: --pins cs2=N.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Pimoroni Inky Impression 13.3 inch, Spectra 6
width: 1200
height: 1600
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
    reset, 300ms, wait
    first, 74 00 0C 0C D9 DD DD 15 15 55
    both, F0 49 55 13 5D 05 10, 00 DF 6B
    first, A5 44 54 00
    both, 30 08, 50 37, 60 03 03
    first, 03 00 C0 03 A8
    second, 03 00 C0 03 9A
    both, 86 10, E3 22, E0 01, 61 04 B0 03 20
    first, A4 03 00 01 03 00 03 00 00 00, 01 0F 00 28 2C 28 38, B6 07, 06 E0 20, B7 01, 05 E0 20
    B0 01, B1 02
  refresh: both, 04, 200ms, wait, 12 00, busy, wait
  sleep: both, 02 00, 200ms, wait, 07 A5
  busy_timeout: 90s
  reset_ms: 30
  halves: true
