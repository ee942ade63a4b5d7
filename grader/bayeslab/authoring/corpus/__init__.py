"""An instructor's own texts in place of the movie reviews: `bayeslab corpus`."""
