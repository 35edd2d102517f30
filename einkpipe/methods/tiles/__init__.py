"""ASCII art and mosaics, after Markuš, Fratarcangeli, Pandžić and Ahlberg (2015).

The picture is resampled so that each grid cell has a few samples (a *plane*), and a matcher gives
each cell one tile of a codebook. One-colour tiles are matched to a plane of ink, in which 0 is
bare paper and 255 is the codebook's densest tile; colour tiles are matched to RGB.
"""
