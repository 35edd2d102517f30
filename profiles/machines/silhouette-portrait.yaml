extends: silhouette-cameo
description: Silhouette Portrait 3
bed_width: 203mm
