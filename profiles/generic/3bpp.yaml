version: 1
kind: display
description: "8 greys, no device: the picture keeps its size and its tones"
depth: 3
method: texture
model: texture-1
