"""From an LMS download to a gradebook. `run.grade_class` takes these steps:

Who handed in what     download, gradebook, matching, students; lms/ knows each system
Grading                run, cluster; folder keeps the raw results
What people decided    decisions, read by overrides and marker_files; partners, rubric
The final grades       arithmetic, lateness; graded_class holds them for the class
What needs a look      behaviour, similarity/, loose_ends
The reports            publishing, report_files, filling
"""

STAFF_ONLY = "instructor-only"  # in a graded folder: the raw results, and the notes of runs
