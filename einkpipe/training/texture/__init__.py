"""Self-supervised training of the texture model."""
