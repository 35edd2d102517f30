"""The bridge firmware, in MicroPython. It knows no panels: the host sends it the steps.

Only `board` touches hardware. The emulator runs the other modules as they are, and the host
shares `wire`. The protocol is in docs/wire-format.md.
"""

# Compiling the other modules scatters small objects over the heap. This keeps one stretch clear
# for the bridge's buffers, and `board.serve` lets it go.
reserved = [bytearray(24 * 1024)]
