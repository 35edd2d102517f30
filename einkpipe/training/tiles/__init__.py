"""Growing decision trees for codebooks. It needs numba, and no torch."""
