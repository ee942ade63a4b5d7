"""Taking a newer homework into an edited kit: `bayeslab upgrade --homework`."""
