"""From the solution and the chapters to the starter and the handout: `bayeslab starter`."""
