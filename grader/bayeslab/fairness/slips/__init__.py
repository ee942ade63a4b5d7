"""Finding the one small edit of a student's own text that makes a failed task pass."""
