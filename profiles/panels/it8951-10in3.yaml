# Source: waveshareteam/IT8951-ePaper, Raspberry/lib/e-Paper/EPD_IT8951.c and examples/.
# Tested against the emulator only, never on a real panel.
version: 1
extends: it8951-6in
description: Waveshare 10.3 inch with IT8951, 16 greys
width: 1872
height: 1404
panel:
  mirror: true
