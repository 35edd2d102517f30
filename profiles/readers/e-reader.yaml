# Readers show 16 greys, stored as multiples of 17. A Kindle refuses any PNG but 8-bit grey with
# no alpha (pascalw/kindle-dash). Never tried on a real device.
version: 1
extends: epaper
description: "Any 16-grey reader: extend it with a width and a height"
depth: 4
file:
  png: grey8
  delivery: >-
    Write a PNG with `einkpipe render` and copy it to the device. Show it with the device's own
    viewer, or with FBInk: fbink -f -g file=picture.png
