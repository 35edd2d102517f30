extends: cricut-joy
description: Cricut Joy Xtra
bed_width: 216mm
