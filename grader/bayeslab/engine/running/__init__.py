"""Running student code, and the plain data that comes back from it."""
