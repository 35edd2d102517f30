# A usable model in a few minutes on one core. It restores less well than the default.
version: 1
steps: 1500
