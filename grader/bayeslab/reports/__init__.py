"""Pure functions of results: terminal text, pages and platform formats."""
