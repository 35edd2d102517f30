version: 1
kind: display
description: "2 greys, no device: the picture keeps its size and its tones"
depth: 1
method: texture
model: texture-1
