# Source: waveshareteam/e-Paper, epd7in5_V2.py, which says that only panels sold after
# "24/10/23" have the four-grey waveform.
# Tested against the emulator only, never on a real panel.
version: 1
extends: waveshare-7in5-v2
description: Waveshare 7.5 inch V2, 4 greys (newer glass only)
depth: 2
panel:
  planes:
    - {command: 0x10, codes: [1, 0, 1, 0]}
    - {command: 0x13, codes: [1, 1, 0, 0]}
  init: reset, 00 1F, 61 03 20 01 E0, 50 10 07, 06 27 27 18 17, E0 02, E5 5F
  partial: null
