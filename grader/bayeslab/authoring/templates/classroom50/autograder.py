"""Classroom 50's entry point: runs the public checks on the checkout, and writes result.json."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent
CONFINING = ["platformdirs", "psutil", "py-landlock", "pyseccomp"]
MODULES = "IPython bs4 matplotlib msgspec nltk pytest sklearn"
PYTHON = [sys.executable, "-P", "-m"]  # -P: import nothing from the student's folder

if not all(find_spec(name.replace("-", "_")) for name in [*MODULES.split(), *CONFINING]):
    requirements = ["-r", str(BUNDLE / "requirements.txt"), *CONFINING]
    subprocess.run([*PYTHON, "pip", "install", "--quiet", *requirements], check=True)

result = Path("result.json")
result.unlink(missing_ok=True)  # one that the student committed must not count
options = ["-c", str(BUNDLE / "pytest.ini"), f"--submission={Path.cwd()}", "--platform=classroom50"]
subprocess.run([*PYTHON, "pytest", str(BUNDLE / "checks"), *options], check=False)
sys.exit(0 if result.exists() else "The grader broke. This is not the student's fault.")
