"""Confined processes for student code, and the workers that grade in them."""
