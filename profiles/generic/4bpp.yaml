version: 1
kind: display
description: "16 greys, no device: the picture keeps its size and its tones"
depth: 4
method: texture
model: texture-1
