"""From an LMS download to a gradebook. `run.grade_class` takes the steps in order."""

STAFF_ONLY = "instructor-only"  # in a graded folder: the raw results, and the notes of runs
