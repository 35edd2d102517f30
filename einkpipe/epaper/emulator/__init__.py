"""Stand-ins for boards and panels, which know a picture only from the bytes that they get."""
