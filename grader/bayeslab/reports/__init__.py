"""Pure functions of results: the pages, grades.csv and Gradescope's format."""
