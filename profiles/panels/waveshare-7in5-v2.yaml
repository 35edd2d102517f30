# Source: waveshareteam/e-Paper, epd7in5_V2.py. The blank old-image plane is from Good
# Display's sample code. The high voltage comes on only for the refresh itself.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 7.5 inch V2, black and white
width: 800
height: 480
panel:
  controller: uc8179
  planes:
    - {command: 0x10, codes: [0, 0]}
    - {command: 0x13, codes: [1, 0]}
  init: reset, 06 17 17 28 17, 01 07 07 28 17, 00 1F, 61 03 20 01 E0, 15 00, 50 10 07, 60 22
  refresh: 04, 100ms, wait, 12, busy, wait
  sleep: 50 F7, 02, wait, 07 A5
  # Older glass may lack this waveform. If partial refreshes are faint, set full_refresh_every: 1.
  partial:
    init: E0 02, E5 6E, 50 A9 07
    refresh: 04, 100ms, wait, 12, busy, wait
