"""E-paper panels over serial: packing, controllers, the host end of the link, the emulator."""
