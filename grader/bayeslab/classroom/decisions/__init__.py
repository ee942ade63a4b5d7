"""What people decided, in overrides.csv or at the desk."""
