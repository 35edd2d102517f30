# Source: waveshareteam/IT8951-ePaper, Raspberry/lib/e-Paper/EPD_IT8951.c and examples/.
# Tested against the emulator only, never on a real panel.
version: 1
extends: epaper
description: Waveshare 6 inch with IT8951, 16 greys
width: 800
height: 600
depth: 4
panel:
  controller: it8951
  init: 200ms, reset, 200ms
  reset_ms: 10
  # VCOM differs from panel to panel. Put yours in a profile of your own, as `vcom: -1.52V`.
