version: 1
kind: machine
description: Glowforge Basic, Plus or Pro
tool: laser
bed_width: 495mm # github.com/garethky/glowforge-colorific-fusion360-post
bed_height: 279mm
inner_colour: "#CC0000" # steps run in ascending order of colour
note: Glowforge reads SVG, not DXF. Keep the darker red step first.
