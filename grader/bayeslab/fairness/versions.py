"""The versions of one submission: as handed in, with its slips mended, and with stand-ins."""

from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.fairness.slips.edit import Edit
from bayeslab.fairness.stand_in_proxy import StandIn
from bayeslab.fairness.stand_ins import WithStandIns, stand_ins_for


class Versions:
    def __init__(self, original: CodeUnderTest) -> None:
        self.original = original
        self.edits: list[Edit] = []
        self.edited = original.reading  # with all of those edits
        self._made: dict[tuple[int, tuple[StandIn, ...]], CodeUnderTest] = {(0, ()): original}

    def add_edit(self, edit: Edit) -> None:
        self.edits.append(edit)
        self.edited = edit.applied_to(self.edited)

    def to_try(self, task: str, unmended: list[str], doubted: list[str]) -> list[CodeUnderTest]:
        """A check passes if it does in any of these. Most are the same, and the likeliest is first.

        Both lists hold tasks that `task` builds on: those with a bug that no edit mends, and all
        that failed or are off.
        """
        # A caller may rely on the Counter that the student's helper returns...
        like_theirs = stand_ins_for(unmended, task, self.original, imitate=True)
        # ...or its defaultdict may be the very bug.
        plain = stand_ins_for(doubted, task, self.original, imitate=False)
        versions = [self.get(task, like_theirs), self.get(task, plain)]
        # An edit that suits one task may harm the next.
        versions.append(self.get(task, plain, edited=False))
        # A caller may make up for its helper's bug, unless that helper never returns.
        history = self.original.history
        endless = history.hung.keys() - history.returned.keys()
        if not any(stand_in.name in endless for stand_in in plain):
            versions += [self.get(task, ()), self.original]
        return list(dict.fromkeys(versions))

    def get(
        self, task: str, stand_ins: tuple[StandIn, ...], *, edited: bool = True
    ) -> CodeUnderTest:
        key = len(self.edits) if edited else 0, stand_ins
        if key not in self._made:
            reading = self.edited if edited else self.original.reading
            part = self.original.checker.kit.part_of(task)
            self._made[key] = WithStandIns(self.original, reading, part, stand_ins)
        return self._made[key]

    def close(self) -> None:
        for version in self._made.values():
            version.close()
