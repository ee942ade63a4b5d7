"""From a submission and the checks to a result."""
