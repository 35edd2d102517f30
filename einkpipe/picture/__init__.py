"""Reading pictures and fitting them to a device."""
