"""The trained encoder, which turns colours into textures, and its decoder."""
