version: 1
kind: machine
description: Epilog Helix
tool: laser
bed_width: 610mm # github.com/team4909/bionics-docs
bed_height: 457mm
