"""Who handed in what: the download and the gradebook, matched into a list of Students."""
