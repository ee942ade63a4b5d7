"""Where a kit's files lie, and which of its parts are on."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from bayeslab.engine import fingerprint, questions
from bayeslab.engine.errors import UsageError
from bayeslab.engine.fingerprint import PACKAGE, contents, digest
from bayeslab.engine.settings import Course, Part, Settings, TaskSettings, read_settings

KIT_VARIABLE = "BAYESLAB_KIT"
UNFINISHED_MERGE = "upgrade/unfinished.json"  # exists only while `upgrade --homework` writes


def is_release(root: Path) -> bool:
    """A student release has no solution, and keeps its settings with its checks."""
    return (root / "checks" / "assignment.toml").is_file()


def installed_root() -> Path:
    """The kit that came with this package: in a wheel, a student release or a checkout."""
    if (PACKAGE / "kit").is_dir():
        return PACKAGE / "kit"
    return PACKAGE.parent if is_release(PACKAGE.parent) else PACKAGE.parent.parent


def default_root() -> Path:
    """Never the working folder, which may be a student's."""
    named = os.environ.get(KIT_VARIABLE)
    return Path(named) if named and not is_release(installed_root()) else installed_root()


@dataclass(frozen=True, eq=False)
class Kit:
    root: Path
    settings: Settings  # as written, with every part and task
    parts: dict[str, Part]  # those that are on, without the tasks that are off
    released: bool  # a student's copy, without the solution and the hidden checks

    @classmethod
    def open(cls, root: Path | None = None, parts: str | None = None) -> "Kit":
        """`parts` is a comma-separated list or "all"; by default the settings decide."""
        root = (root or default_root()).resolve()
        released = is_release(root)
        path = root / ("checks" if released else "assignment") / "assignment.toml"
        if not path.is_file():
            raise UsageError(f"{root} is not a kit: it has no assignment/assignment.toml")
        if (root / UNFINISHED_MERGE).exists():
            raise UsageError(
                f"{root} is half upgraded: run `bayeslab upgrade --homework --kit {root}` again"
            )
        settings = read_settings(path)
        wanted = [part.strip().lower() for part in (parts.split(",") if parts else settings.parts)]
        if not wanted or set(wanted) - {*settings.part, "all"}:
            known = ", ".join(settings.part)
            raise UsageError(f"`parts` is {wanted}, but the choices are {known} and all")
        on = {
            name: _without(settings.off, part)
            for name, part in settings.part.items()
            if {name, "all"} & set(wanted) and part.tasks.keys() - settings.off
        }
        if not on:
            raise UsageError(f"{path}: no task of {', '.join(wanted)} is on")
        kit = cls(root, settings, on, released)
        for name, task in {} if released else kit.tasks.items():
            if problem := questions.problem_in(task):
                raise UsageError(f"{path}: {name}: {problem}")
            files = (kit.check_file(name, hidden=hidden) for hidden in (False, True))
            if task.answers and (file := next(filter(Path.exists, files), None)):
                raise UsageError(f"{path}: {name} has an `answer`, so delete that or {file}")
        return kit

    @property
    def settings_file(self) -> Path:
        return self.root / ("checks" if self.released else "assignment") / "assignment.toml"

    @property
    def checks(self) -> Path:
        return self.root / ("checks" if self.released else "grader/checks")

    @cached_property
    def tasks(self) -> dict[str, TaskSettings]:
        return {name: task for part in self.parts.values() for name, task in part.tasks.items()}

    @cached_property
    def off_tasks(self) -> dict[str, TaskSettings]:
        """The tasks that `off` takes out of the parts that are on."""
        written = (item for part in self.parts for item in self.settings.part[part].tasks.items())
        return {name: task for name, task in written if name not in self.tasks}

    @property
    def names(self) -> list[str]:
        """Everything that the student defines."""
        return list(dict.fromkeys(name for task in self.tasks.values() for name in task.names))

    @property
    def written_names(self) -> list[str]:
        """The variables that hold written answers."""
        return [task.names[0] for task in self.tasks.values() if task.rubric]

    def names_in(self, part: str) -> list[str]:
        """Also of the tasks that are off, so that turning one off changes no other's reading."""
        tasks = self.settings.part[part].tasks.values()
        return list(dict.fromkeys(name for task in tasks for name in task.names))

    @property
    def max_score(self) -> int:
        return sum(task.points for task in self.tasks.values() if not task.rubric)

    def plain_data(self, entry: str) -> list[Path]:
        """The files that an entry of `corpora` names: "stop.txt", "*.csv" or a folder."""
        found = (self.root / "datasets").glob(entry)
        return sorted(file for path in found for file in [path, *path.rglob("*")] if file.is_file())

    def with_helpers(self, tasks: set[str]) -> list[str]:
        """These tasks and those that they build on, in the handout's order."""
        wanted = tasks.union(*(self.tasks[task].builds_on for task in tasks))
        return [task for task in self.tasks if task in wanted]

    def part_of(self, task_id: str) -> str:
        return next(name for name, part in self.parts.items() if task_id in part.tasks)

    def check_file(self, task_id: str, *, hidden: bool) -> Path:
        folder = self.checks / ("hidden" if hidden else "public") / self.part_of(task_id)
        return folder / f"test_{task_id}.py"

    def has_public_checks(self, task_id: str) -> bool:
        return bool(self.tasks[task_id].answers) or self.check_file(task_id, hidden=False).exists()

    def points(self, task_id: str, *, hidden: bool) -> int:
        task = self.tasks[task_id]
        public = 0 if task.answers else round(task.points * task.public_share)
        return task.points - public if hidden else public

    def solution(self, part: str) -> str:
        """With a variable for each question that has its `answer` only in the settings."""
        source = (self.root / "solution" / f"{part}.py").read_text("utf-8-sig")
        for task in self.settings.part[part].tasks.values():
            for name, answer in task.answers.items():
                if not re.search(rf"(?m)^{name}\b *[:=]", source):
                    form = questions.what_to_give(task, name)
                    source = f"{source.rstrip()}\n\n\n# Give {form}.\n{name} = {answer!r}\n"
        return source

    def starter_notebook(self, part: str) -> Path:
        """The notebook as it is handed out. It tells the handout's cells from a student's own."""
        if self.released:
            return self.checks / "untouched" / f"{part}.json"
        return self.root / "starter" / f"{part}.ipynb"

    def catalogue_file(self, part: str) -> Path:
        return self.root / "grader" / "mistakes" / f"{part}.toml"

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        """By part, a hash of all that can change a verdict in it. Points and wording cannot.

        The answer key and a submission's results are remembered under it, and nothing else is.
        """
        settings = self.settings
        names = [task.names for part in self.parts for task in settings.part[part].tasks.values()]
        of_every_part = [
            fingerprint.of_grader(),
            fingerprint.of_libraries(),
            fingerprint.of_files(contents(self.root, self.root.glob("datasets/**/*"))),
            (settings.seed, settings.limits, settings.packages),
            # The parts that are on share a fork server, and one reading of each submission.
            [(name, part.warm_up, part.corpora) for name, part in self.parts.items()],
            [fingerprint.of_starter(self.starter_notebook(part)) for part in self.parts],
            (names, self.written_names),
        ]
        checks = contents(self.checks, self.checks.rglob("*"))
        return {
            part: digest(of_every_part, fingerprint.of_checks(checks, part), self._of_part(part))
            for part in self.parts
        }

    def _of_part(self, part: str) -> list[object]:
        settings, solution = self.settings.part[part], self.root / "solution" / f"{part}.py"
        source = solution.read_bytes() if solution.is_file() else b""
        return [
            fingerprint.of_code(source, model_answers=self.written_names),
            fingerprint.of_catalogue(self.catalogue_file(part)),
            [(name, task.builds_on, bool(task.rubric)) for name, task in settings.tasks.items()],
            [(task.answer, task.choices, task.tolerance) for task in settings.tasks.values()],
            [name for name in self.settings.off if name.partition(".")[0] in settings.tasks],
            settings.forbids,
        ]

    @cached_property
    def checksum(self) -> str:
        """Tells the desk and a cluster whether they have the kit that the command had.

        It covers points and wording, and is the same on every machine. Rubrics and the late
        policy are left out, since the desk applies those itself.
        """
        settings = replace(self.settings, course=Course(), late=None, version="", part={})
        parts = {name: replace(part, tasks={}) for name, part in self.parts.items()}
        tasks = {name: replace(t, rubric=t.rubric and "written") for name, t in self.tasks.items()}
        patterns = ("solution/*.py", "starter/*.ipynb", "grader/mistakes/*.toml", "datasets/**/*")
        paths = [path for pattern in patterns for path in self.root.glob(pattern)]
        files = fingerprint.of_files(contents(self.root, [*paths, *self.checks.rglob("*")]))
        return digest(settings, parts, tasks, fingerprint.of_grader(), files)


def _without(off: list[str], part: Part) -> Part:
    tasks = {
        name: replace(task, builds_on=[other for other in task.builds_on if other not in off])
        for name, task in part.tasks.items()
        if name not in off
    }
    return replace(part, tasks=tasks)
