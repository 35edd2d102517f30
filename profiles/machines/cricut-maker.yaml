version: 1
kind: machine
description: Cricut Maker, with the 12 x 24 in mat
tool: blade
bed_width: 292mm # Wikipedia, Cricut
bed_height: 597mm
svg_unit: pt # Design Space reads 72 units to the inch: github.com/forresto/svg-to-cnc
max_shapes: 5000 # as third-party exporters enforce
