"""What students were given, so that their own work can be told from it."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.cells import Cell, read_cells
from bayeslab.engine.text import without_docstrings


@dataclass
class Starter:
    names: list[str]  # what the student is to define
    packages: list[str] = field(default_factory=list)  # what their code may import
    written: list[str] = field(default_factory=list)  # the names that hold written answers
    cells: list[Cell] = field(default_factory=list)  # of the untouched notebooks
    files: dict[str, bytes] = field(default_factory=dict)  # data that came with them, by path
    parts: dict[str, list[str]] = field(default_factory=dict)  # the names that each one grades

    @classmethod
    def of(cls, kit: Kit) -> "Starter":
        paths = [path for part in kit.parts if (path := kit.starter_notebook(part)).exists()]
        cells = [cell for path in paths for cell in read_cells(path.stem, path.read_bytes())]
        entries = (entry for part in kit.parts.values() for entry in part.corpora)
        data = (path for entry in entries for path in kit.plain_data(entry))
        files = {path.relative_to(kit.root).as_posix(): path.read_bytes() for path in data}
        parts = {part: kit.names_in(part) for part in kit.parts}
        names = list(dict.fromkeys(name for own in parts.values() for name in own))
        return cls(names, kit.settings.packages, kit.written_names, cells, files, parts)

    def holds(self, lines: str) -> bool:
        """Whether these whole lines of code came with the notebooks.

        Docstrings do not count, since the instructor may reword one after the release.
        """
        return f"\n{without_docstrings(lines)}\n" in self._code

    @cached_property
    def functions(self) -> set[str]:
        """The names of the functions and methods in the notebooks."""
        return set(re.findall(r"\bdef (\w+)", self._code))

    @cached_property
    def definitions(self) -> dict[str, list[str]]:
        """The lines of each function and class in the notebooks, with its decorators."""
        found: dict[str, list[str]] = {}
        for source in (cell.source for cell in self.cells if cell.is_code):
            with suppress(SyntaxError):  # an experiment may have IPython's syntax
                for node in ast.parse(source).body:
                    if isinstance(node, ast.FunctionDef | ast.ClassDef):
                        first = [*node.decorator_list, node][0].lineno
                        found.setdefault(node.name, source.split("\n")[first - 1 : node.end_lineno])
        return found

    @cached_property
    def _code(self) -> str:
        code = (without_docstrings(cell.source) for cell in self.cells if cell.is_code)
        return "".join(f"\n{source}\n" for source in code)
