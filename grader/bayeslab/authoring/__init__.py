"""Making, editing, proving and releasing a kit."""
