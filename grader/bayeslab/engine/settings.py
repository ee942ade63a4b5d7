"""The shape of assignment.toml."""

import re
import tomllib
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from bayeslab import __version__
from bayeslab.engine.errors import UsageError

FORMAT = 2  # of a kit. It goes up when a kit needs `bayeslab upgrade` to work with this engine

Percent = Annotated[float, Meta(ge=0, le=100)]
Share = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(gt=0)]
Megabytes = Annotated[int, Meta(gt=0)]
Percentage = Annotated[str, Meta(pattern=r"^\d*\.?\d+ ?%$")]
Choice = str | bool | int | float
Answer = Choice | list[Choice]  # a list is for "tick all that apply"


class StrictTable(Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """A table in which a misspelt key is an error."""


class Limits(StrictTable):
    check_seconds: Seconds = 4
    slow_check_seconds: Seconds = 30
    statement_seconds: Seconds = 8
    submission_seconds: Seconds = 90  # for each part that is on
    memory_mb: Megabytes = 1024
    output_mb: Megabytes = 256


class Course(StrictTable):
    name: str = ""
    due: datetime | None = None  # as in `due = 2027-03-05T23:59:00`, with or without an offset


class Late(StrictTable):
    """The share of a grade that late work loses."""

    percent_per_day: Percent  # for each day begun
    grace_minutes: Annotated[float, Meta(ge=0)] = 0
    max_percent: Percent = 100


class RubricItem(StrictTable):
    """One thing that a marker ticks. A tick names the item's key, so its points can change."""

    points: float  # may be negative. The ticks' sum is held between 0 and the question's points
    text: str


class TaskSettings(StrictTable):
    title: str
    points: Annotated[int, Meta(ge=0)]
    names: list[str] = []  # what the student defines. By default it is called as the task is
    public_share: Share = 0.4
    builds_on: list[str] = []  # earlier tasks whose functions this one calls
    methods: list[str] = []  # of a class that tasks share: those that go if this task is off
    rubric: str | dict[str, RubricItem] = ""  # makes it a written question, marked by a person
    # A question with a number or a choice. With several names, `answer` and `hint` go by name.
    answer: Answer | dict[str, Answer] | None = None
    choices: list[Choice] = []
    tolerance: Annotated[float, Meta(ge=0)] | Percentage | None = None
    hint: str | dict[str, str] = ""

    @property
    def answers(self) -> dict[str, Answer]:
        """By name. It is empty unless this is such a question."""
        if isinstance(self.answer, dict):
            return self.answer
        return {} if self.answer is None else {self.names[0]: self.answer}


class Part(StrictTable):
    title: str
    tasks: dict[str, TaskSettings]
    corpora: list[str] = []  # what goes out of datasets/: packed corpora by name, and other files
    warm_up: str = ""  # imports and other code that run once for the class, not per student
    forbids: list[str] = []  # packages that this part's code must not call


class Settings(StrictTable, kw_only=True):
    format: int
    version: str = ""  # of the bayeslab that made the kit, or last upgraded it
    title: str
    parts: list[str]
    off: list[str] = []  # tasks, and checks such as "TASK.hidden.NAME"
    one_bug_costs_at_most: Share = 1  # of its task, if it is a proved slip or a named mistake
    seed: int
    packages: list[str]
    course: Course = msgspec.field(default_factory=Course)
    late: Late | None = None
    limits: Limits = msgspec.field(default_factory=Limits)
    part: dict[str, Part]


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise UsageError(f"{path}: {error}") from None


def read_settings(path: Path) -> Settings:
    table = read_toml(path)
    _require_format(table.get("format", 1), path.parents[1])
    if isinstance(course := table.get("course"), dict) and type(course.get("due")) is date:
        course["due"] = datetime.combine(course["due"], time(23, 59, 59))  # the end of that day
    try:
        settings = msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        advice = _upgrade_advice(table.get("version"), path.parents[1])
        raise UsageError(f"{path}: {_locate(table) or error}{advice}") from None
    earlier: set[str] = set()
    for part in settings.part.values():
        for task_id, task in part.tasks.items():
            if task_id in earlier:
                raise UsageError(f"{path}: two parts have a task `{task_id}`")
            if unknown := sorted(set(task.builds_on) - earlier):
                raise UsageError(f"{path}: {task_id}.builds_on: no earlier task `{unknown[0]}`")
            task.names = task.names or [task_id]
            earlier.add(task_id)
    for name in settings.off:
        if not (match := re.fullmatch(r"(\w+)(\.(public|hidden)\..+)?", name)) or (
            match[1] not in earlier
        ):
            raise UsageError(
                f"{path}: `off` names `{name}`, which is neither a task nor a check of one, "
                "such as TASK.hidden.NAME for test_NAME"
            )
    if settings.late and not settings.course.due:
        raise UsageError(f"{path}: [late] needs a deadline: set `due` under [course]")
    return settings


def _require_format(found: object, root: Path) -> None:
    if type(found) is int and found < FORMAT:
        raise UsageError(
            f"{root} was made by an older bayeslab: run `bayeslab upgrade --kit {root}`"
        )
    if found != FORMAT:
        raise UsageError(f"{root} has format {found}, so it needs a newer bayeslab than this one")


def _upgrade_advice(version: object, root: Path) -> str:
    if version == __version__:
        return ""
    return (
        ". If this worked with an older bayeslab, do not delete it, as grades may rest on it: "
        f"run `bayeslab upgrade --kit {root}`"
    )


def _locate(table: dict[str, Any]) -> str | None:
    """Name the part and task of an error, which msgspec shows only as `[...]`."""
    where = "part"
    try:
        for part_id, part in table["part"].items():
            for task_id, task in part.get("tasks", {}).items():
                where = f"part.{part_id}.tasks.{task_id}"
                msgspec.convert(task, TaskSettings)
            where = f"part.{part_id}"
            msgspec.convert(part, Part)
    except msgspec.ValidationError as error:
        return f"in [{where}]: {error}"
    except (KeyError, AttributeError):
        pass
    return None
