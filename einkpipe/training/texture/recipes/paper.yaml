# Baluja, "Texture for Colors" (2021), Table 2 and section 3.3. It took the author 36 hours on a
# GPU. The paper gives no count of steps.
version: 1
encoder: paper
channels: 128
depths: [1]
decoder: paper-small
decoder_channels: 128
steps: 200000
collages: 7 # the pixels of sixteen 128 px pictures
learning_rate: 0.0001
synthetic: 0.1
toned: 0
input_noise: 0.05
losses:
  relative_intensity: 0.1
  continuity: 0.1
  tone: 0
  grain: 0
  lines: 0
