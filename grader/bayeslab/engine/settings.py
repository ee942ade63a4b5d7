"""The shape of assignment.toml."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from bayeslab.engine.errors import UsageError

Seconds = Annotated[float, Meta(gt=0)]
Megabytes = Annotated[int, Meta(gt=0)]


class Table(Struct, forbid_unknown_fields=True, kw_only=True):
    """A table in which a misspelt key is an error."""


class Limits(Table):
    check_seconds: Seconds = 4
    slow_check_seconds: Seconds = 30
    statement_seconds: Seconds = 8
    submission_seconds: Seconds = 90  # for each part that is on
    memory_mb: Megabytes = 1024
    output_mb: Megabytes = 256


class TaskSettings(Table):
    title: str
    points: Annotated[int, Meta(ge=0)]
    names: Annotated[list[str], Meta(min_length=1)]  # what the student defines
    public_share: Annotated[float, Meta(ge=0, le=1)] = 0.4
    builds_on: list[str] = []  # earlier tasks whose functions this one calls
    rubric: str = ""  # makes it a written question, marked by a person


class Part(Table):
    title: str
    tasks: dict[str, TaskSettings]
    corpora: list[str] = []
    warm_up: str = ""  # imports and other code that run once for the class, not per student
    forbids: list[str] = []  # packages that this part's code must not call


class Settings(Table, kw_only=True):
    format: Literal[1] = 1
    title: str
    parts: list[str]
    seed: int
    packages: list[str]
    limits: Limits = msgspec.field(default_factory=Limits)
    part: dict[str, Part]


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise UsageError(f"{path}: {error}") from None


def read_settings(path: Path) -> Settings:
    table = read_toml(path)
    try:
        settings = msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        raise UsageError(f"{path}: {_locate(table) or error}") from None
    earlier: set[str] = set()
    for part in settings.part.values():
        for task_id, task in part.tasks.items():
            if task_id in earlier:
                raise UsageError(f"{path}: two parts have a task `{task_id}`")
            if unknown := sorted(set(task.builds_on) - earlier):
                raise UsageError(f"{path}: {task_id}.builds_on: no earlier task `{unknown[0]}`")
            earlier.add(task_id)
    return settings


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
