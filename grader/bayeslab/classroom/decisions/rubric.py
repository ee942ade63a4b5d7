"""A written question's rubric: the kit's items, with what markers have changed at the desk."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from bayeslab.classroom.decisions.decision import Decision, lasting_hash, rulings
from bayeslab.engine.kit import Kit
from bayeslab.engine.settings import RubricItem

_PROSE_ITEM = re.compile(
    r"[-*]?\s*?([-+]?\d+(?:[.,]\d+)?) *(?:points?|pts?|marks?)? *: *(.+)", re.I
)


@dataclass
class Rubric:
    items: dict[str, RubricItem]
    guidance: list[str] = field(default_factory=list)  # the lines of prose that are no item
    disputed: dict[str, list[Decision]] = field(default_factory=dict)  # markers differ on these
    outdated: list[Decision] = field(default_factory=list)  # the kit has changed the item since


def read_rubric(written: str | dict[str, RubricItem]) -> Rubric:
    """In prose, a line such as "2: solves for N_c / N." is an item."""
    if isinstance(written, dict):
        return Rubric(dict(written))
    entries: list[str] = []
    for line in filter(None, map(str.strip, written.splitlines())):
        if entries and not _PROSE_ITEM.match(line) and not entries[-1].endswith((".", "?", "!")):
            entries[-1] += f" {line}"  # a sentence that runs on
        else:
            entries.append(line)
    rubric = Rubric({})
    for entry in entries:
        if match := _PROSE_ITEM.fullmatch(entry):
            # Named by its words, so that ticks survive a new value or a new line above it.
            name = lasting_hash(match[2], 8)
            while name in rubric.items:
                name += "+"
            rubric.items[name] = RubricItem(points=float(match[1].replace(",", ".")), text=match[2])
        else:
            rubric.guidance.append(entry)
    return rubric


def rubrics(kit: Kit, decisions: Iterable[Decision]) -> dict[str, Rubric]:
    """By question. `decisions` are those of the kind "item" that are in force."""
    found = {name: read_rubric(task.rubric) for name, task in kit.tasks.items() if task.rubric}
    current: list[Decision] = []
    for decision in decisions:
        if rubric := found.get(decision.question):
            in_kit = rubric.items.get(decision.item)
            was = decision.basis.was if decision.basis else None
            if in_kit and in_kit.points != was:
                rubric.outdated.append(decision)
            else:
                current.append(decision)
    agreed, conflicts = rulings(current)
    for decision, *_ in (*agreed.values(), *conflicts.values()):
        item = RubricItem(points=decision.points or 0, text=decision.text)
        found[decision.question].items[decision.item] = item
    for subject, differing in conflicts.items():
        found[subject.question].disputed[subject.detail] = differing
    return found
