"""A Result in words: for a terminal, a notebook or a student's CI."""
