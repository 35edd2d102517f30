"""Making models. All that imports torch is here, and is imported only to train."""
