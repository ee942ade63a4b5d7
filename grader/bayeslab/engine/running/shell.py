"""What a notebook's magics and shell lines do in the grader. Those not listed here do nothing."""

import os
import re
from collections.abc import Callable

_INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get|uv)\b")  # the packages are there already


class Shell:
    """Takes the place of `get_ipython()`."""

    def __init__(self, run: Callable[[str, bool], None], refuse: Callable[[str], None]) -> None:
        self.run = run  # %run, given a file's name and whether it shares the notebook's names
        self._refuse = refuse

    def run_line_magic(self, magic: str, line: str) -> None:
        if magic == "cd":
            os.chdir(line.strip().strip("\"'"))
        elif magic in ("env", "set_env") and (setting := re.fullmatch(r"(\w+)[= ] *(.*)", line)):
            os.environ[setting[1]] = setting[2]
        elif magic in ("mkdir", "cp", "mv", "rm", "sx", "system"):
            self.system(f"{magic} {line}")

    def run_cell_magic(self, magic: str, line: str, cell: str) -> None:
        if magic in ("bash", "sh", "script", "sx", "system"):
            self.system(cell)

    def magic(self, line: str) -> None:
        """As old exports to a script call a line magic."""
        self.run_line_magic(*line.partition(" ")[::2])

    def system(self, command: str) -> None:
        if not _INSTALLS.search(command):
            self._refuse(command)

    def getoutput(self, command: str) -> list[str]:
        self.system(command)
        return []
