"""Imitate a style that was learned from one before-and-after pair (Nar and Çetin, 2003)."""
