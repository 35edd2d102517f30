# File rules: usetrmnl/trmnl-firmware, bmp.cpp and display.cpp. Never tried on a real device.
version: 1
extends: epaper
description: TRMNL, black and white, as BMP or PNG
width: 800
height: 480
file:
  max_bytes: 90000
  delivery: >-
    Write a PNG or a BMP with `einkpipe render`, and serve it from the server or the plugin that
    your TRMNL polls.
