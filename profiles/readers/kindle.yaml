# The commands are those of pascalw/kindle-dash. Never tried on a real device.
version: 1
extends: e-reader
description: Kindle basic, generations 5, 7, 8 and 10
width: 600
height: 800
file:
  delivery: >-
    Write a PNG with `einkpipe render` and copy it to the Kindle by USB or SSH. On a jailbroken
    Kindle, show it with: eips -f -g picture.png
