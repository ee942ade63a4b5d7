"""Our options for pytest, which loads this file before it looks for any conftest.py.

Otherwise it would take the path after --submission for a test folder, and run a conftest.py there.
"""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("bayeslab").addoption
    add("--submission", type=Path, help="the file, folder or zip to check")
    add("--parts", help="comma-separated parts, or all")
    add("--platform", choices=("github", "gitlab", "classroom50"), help="also report to this CI")
    add("--no-sandbox", action="store_true", help="run the submission unconfined")
