"""Proving a kit's checks and its release: `bayeslab verify`."""
