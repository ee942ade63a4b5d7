"""Where student code runs, and the plain data that comes back."""
