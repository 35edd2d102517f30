version: 1
kind: machine
description: Silhouette Cameo 3 or 4
tool: blade
bed_width: 304.8mm # github.com/fablabnbg/inkscape-silhouette
svg_unit: pt
note: Silhouette Studio Basic reads only DXF. Set its DXF import to As-Is.
