"""Which files and checks a `pytest` command line asks for.

pytest logistic.py              that file, and the part that it is named for
pytest -k sigmoid               that task, and not also log_sigmoid
pytest checks/...py::test_x     that check
"""

from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

import pytest

from bayeslab.engine.checking.check import Check
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit


@dataclass
class Selection:
    kit: Kit  # with only the parts that the files are named for
    files: list[Path]  # the student's. Without any, the whole folder is graded
    tests: list[tuple[Path, str]]  # paths within checks/, each with the name after its `::`
    keyword: str
    is_own_tests: bool  # only the student's own tests are named, so pytest is left alone

    @classmethod
    def of(cls, config: pytest.Config, kit: Kit) -> "Selection":
        named = [
            ((config.invocation_params.dir / path).resolve(), name)
            for path, _, name in (argument.partition("::") for argument in config.args)
        ]
        if missing := [path for path, _ in named if not path.exists()]:
            raise UsageError(f"file or directory not found: {missing[0]}")
        tests = [(path, name) for path, name in named if path.is_relative_to(kit.checks)]
        others = [path for path, _ in named if not path.is_relative_to(kit.checks)]
        is_own_tests = not tests and all(_holds_tests(path, kit) for path in others)
        files = []
        if kit.released and not config.option.submission:
            files = [path for path in others if path.is_file() and not _holds_tests(path, kit)]
        stems = {file.stem for file in files}
        if stems and stems <= kit.parts.keys() and not tests:
            kit = replace(kit, parts={n: part for n, part in kit.parts.items() if n in stems})
        return cls(kit, files, tests, config.option.keyword.strip(), is_own_tests)

    def among(self, checks: list[Check]) -> list[Check]:
        """Any other -k than the name of a task or part is left to pytest."""
        word, names = self.keyword, [*self.kit.tasks, *self.kit.parts]
        if word in names:
            checks = [check for check in checks if word in (check.task, check.part)]
            if not checks:
                raise UsageError(f"{word} has no public checks.")
        elif word.isidentifier() and not any(word.lower() in _words(check) for check in checks):
            near = get_close_matches(word, names, n=1)
            advice = f"Did you mean {near[0]}?" if near else f"Try one of: {', '.join(names)}."
            raise UsageError(f"no task or check is called {word}. {advice}")
        named = [check for check in checks if not self.tests or self._is_named(check.item)]
        if not named and (names := [name for _, name in self.tests if name]):
            raise UsageError(f"no check is called {names[0]} in that file")
        return named

    def _is_named(self, item: pytest.Function) -> bool:
        return any(
            item.path.is_relative_to(path) and name in ("", item.name, item.originalname)
            for path, name in self.tests
        )


def _holds_tests(path: Path, kit: Kit) -> bool:
    if path.is_dir():
        return not kit.root.is_relative_to(path) and any(path.rglob("test_*.py"))
    return path.match("test_*.py") or path.match("*_test.py")


def _words(check: Check) -> str:
    """All that pytest's -k looks in."""
    return " ".join(check.item.keywords).lower()
