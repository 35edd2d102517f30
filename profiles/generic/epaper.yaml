# The base of every grey panel and reader. The contrast of 12:1 is an estimate for e-paper in
# general, not a measurement: docs/displays.md shows how to calibrate your own panel.
version: 1
kind: display
description: "Any grey e-paper: extend it with a width, a height and a depth"
depth: 1
method: texture
model: texture-1
tone:
  mixing: linear
  black: 0.08
