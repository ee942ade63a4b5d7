"""What was handed in: which files count, and which of their statements run."""
