"""From the files that a student handed in to the statements that must run."""
