"""Making, editing, proving and releasing a kit. `init` is in new_kit.py."""
