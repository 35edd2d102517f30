"""The colour space of texture models: Rec. 601 luma, Cb and Cr.

A tone curve scales chroma along with luma, so the saturation `chroma / (luma + DARK)` is the same
before and after it. Stored models depend on these numbers.
"""

DARK = 0.06  # keeps the noise in shadows from counting as strong colour
RGB_TO_YCC = ((0.299, 0.587, 0.114), (-0.168736, -0.331264, 0.5), (0.5, -0.418688, -0.081312))
YCC_TO_RGB = ((1.0, 0.0, 1.402), (1.0, -0.344136, -0.714136), (1.0, 1.772, 0.0))
