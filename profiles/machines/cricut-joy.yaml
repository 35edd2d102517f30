extends: cricut-maker
description: Cricut Joy
bed_width: 114mm
bed_height: null
