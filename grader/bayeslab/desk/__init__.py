"""The marking desk: a graded folder in the browser. It never runs a student's code."""
