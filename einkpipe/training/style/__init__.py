"""Learn a style from one before-and-after pair. Nothing here needs torch."""
