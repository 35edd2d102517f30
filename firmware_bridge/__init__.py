"""The bridge firmware, in MicroPython. It knows no panels: the host sends it the steps.

Only `board` touches hardware. The emulator runs the other modules as they are, and the host
shares `wire`. The protocol is in docs/wire-format.md.
"""
