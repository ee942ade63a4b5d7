"""Finding work that shares what is rare in the class. It is evidence, and never changes a grade."""
