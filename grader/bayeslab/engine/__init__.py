"""From a submission's files to a Result. `grade.py` is the way in."""
