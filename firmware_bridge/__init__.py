"""The bridge firmware, in MicroPython."""
