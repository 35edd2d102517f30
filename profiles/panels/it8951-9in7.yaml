# Source: waveshareteam/IT8951-ePaper, Raspberry/lib/e-Paper/EPD_IT8951.c and examples/.
# Tested against the emulator only, never on a real panel.
version: 1
extends: it8951-6in
description: Waveshare 9.7 inch with IT8951, 16 greys
width: 1200
height: 825
