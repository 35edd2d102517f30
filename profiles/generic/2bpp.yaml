version: 1
kind: display
description: "4 greys, no device: the picture keeps its size and its tones"
depth: 2
method: texture
model: texture-1
