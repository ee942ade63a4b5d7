"""A homework kit's autograder."""

import sys

__version__ = "3.1.0"

# A student's pip does not stop an old Python. No f-string, so that any version can read this.
if sys.version_info < (3, 13):  # noqa: UP036 (3.13 is let through, since Colab has it)
    sys.exit("This needs Python 3.15, not " + sys.version.split()[0] + ": see README.md.")
