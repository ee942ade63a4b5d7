"""Running the checks on a submission, and comparing what it gives."""
