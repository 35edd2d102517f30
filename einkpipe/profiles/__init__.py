"""Device profiles: their schema, where they are kept and how they inherit."""
