"""Classroom 50's entry point: runs the public checks on the checkout, and writes result.json."""

import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent
CONFINING = ["platformdirs", "psutil", "py-landlock", "pyseccomp"]
PYTHON = [sys.executable, "-P", "-m"]  # -P: import nothing from the student's folder

requirements = [*(BUNDLE / "requirements.txt").read_text().splitlines(), *CONFINING]
try:
    for requirement in requirements:
        metadata.version(re.split(r"[^-\w.]", requirement)[0])
except metadata.PackageNotFoundError:
    subprocess.run([*PYTHON, "pip", "install", "--quiet", *requirements], check=True)

result = Path("result.json")
result.unlink(missing_ok=True)  # one that the student committed must not count
options = ["-c", str(BUNDLE / "pytest.ini"), f"--submission={Path.cwd()}", "--platform=classroom50"]
subprocess.run([*PYTHON, "pytest", str(BUNDLE / "checks"), *options], check=False)
sys.exit(0 if result.exists() else "The grader broke. This is not the student's fault.")
