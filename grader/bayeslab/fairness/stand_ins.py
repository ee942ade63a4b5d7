"""A stand-in is the solution's function, called in place of a student's broken helper.

The solution never enters the student's process. A proxy there (`stand_in_proxy.py`) sends the
arguments to the trusted side, which asks the reference's own process.
"""

import ast
from functools import cached_property
from typing import Any

from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.engine.checking.student import Student
from bayeslab.engine.hashing import digest
from bayeslab.engine.reading.readings import Reading
from bayeslab.engine.running import wire
from bayeslab.engine.running.history import Account, History
from bayeslab.engine.running.protocol import Call, Target
from bayeslab.engine.running.runtime import Runtime
from bayeslab.engine.running.session import Handler, Session, handler_for
from bayeslab.fairness.stand_in_proxy import RETURN_TYPES, Proxies, StandIn


def stand_ins_for(
    helpers: list[str], task: str, code: CodeUnderTest, *, imitate: bool
) -> tuple[StandIn, ...]:
    """For the functions of the tasks `helpers`, but never for one that `task` itself is about.

    If they `imitate`, they return the kind of dictionary or matrix that the student's did.
    """
    part = code.checker.kit.part_of(task)
    tasks = code.checker.kit.settings.part[part].tasks
    specification = code.checker.specification(part)
    stand_ins = []
    for name in dict.fromkeys(name for helper in helpers for name in tasks[helper].names):
        node = specification.definition(name)
        if isinstance(node, ast.FunctionDef) and name not in tasks[task].names:
            returned = code.history.returned.get(name, "")
            positional = [*node.args.posonlyargs, *node.args.args]
            stand_in = StandIn(
                name,
                positional=None if node.args.vararg else len(positional),
                keywords=tuple(parameter.arg for parameter in node.args.kwonlyargs),
                return_type=returned if imitate and returned in RETURN_TYPES else "",
            )
            stand_ins.append(stand_in)
    return tuple(stand_ins)


class WithStandIns(CodeUnderTest):
    """A submission, perhaps edited, in which the solution answers for some functions of a part."""

    def __init__(
        self,
        original: CodeUnderTest,
        reading: Reading,
        part: str,
        stand_ins: tuple[StandIn, ...],
        account: Account | None = None,
    ) -> None:
        super().__init__(original.checker, account or original.account, reading, original.memory)
        self.part = part
        self.stand_ins = stand_ins

    @cached_property
    def fingerprint(self) -> str:
        return digest(super().fingerprint, self.stand_ins)

    def new_session(self, *, hidden: bool) -> Session:
        return self.with_proxies(super().new_session(hidden=hidden), hidden=hidden)

    def with_proxies(self, session: Session, *, hidden: bool) -> Session:
        if self.stand_ins:
            session.patch = Proxies(self.stand_ins)
            session.handlers |= {s.name: self._handler(s.name, hidden) for s in self.stand_ins}
        return session

    def unwritten(self) -> dict[str, str]:
        replaced = {stand_in.name for stand_in in self.stand_ins}
        return {name: state for name, state in super().unwritten().items() if name not in replaced}

    def run(self, check: CheckFunction, expected: list[Any] | None, history: History) -> Student:
        if self.stand_ins:
            reference = self.checker.reference(self.part).session(hidden=check.hidden)
            reference.begin_check(History(), slow=True)
        student = super().run(check, expected, history)
        called = self.session(hidden=check.hidden).called_back
        student.attempt.stand_ins = sorted(s.name for s in self.stand_ins if s.name in called)
        return student

    def _handler(self, name: str, hidden: bool) -> Handler:
        def call(*args: Any, **kwargs: Any) -> Any:
            if self.account.seconds_left <= 0:
                raise ValueError("the submission as a whole has used up its time")
            reference = self.checker.reference(self.part)
            before = reference.account.seconds_spent
            try:
                request = Call(Target(name), list(args), kwargs)
                reply = reference.session(hidden=hidden).ask(name, Runtime.call, request)
            finally:  # or a student could keep the reference busy for free
                self.account.seconds_spent += reference.account.seconds_spent - before
            if reply.raised:
                kind = reply.raised.kind
                raise ValueError(f"the reference's {name} refuses these arguments ({kind})")
            return wire.decode(reply.value)

        return handler_for(call)
