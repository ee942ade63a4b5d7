"""All that keeps one bug from costing points twice. It needs the solution."""
