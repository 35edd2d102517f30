"""The two halves of dithering: how much of each ink a colour takes, and where the dots go."""
