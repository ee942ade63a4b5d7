"""All that knows of older formats. The commands call it, and nothing else does."""
