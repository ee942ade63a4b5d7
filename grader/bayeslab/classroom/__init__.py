"""From an LMS download to grades that are ready to upload."""
