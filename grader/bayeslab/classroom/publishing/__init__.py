"""Writing the pages, grades.csv and the gradebook."""
