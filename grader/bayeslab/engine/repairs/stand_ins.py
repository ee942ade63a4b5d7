"""A stand-in is the solution's function, called in place of a student's broken helper.

The solution never enters the student's process. A proxy there (`running/proxies.py`) sends the
arguments to the version's Runner, which asks the solution's own process.
"""

import ast
from dataclasses import replace

from bayeslab.engine.checking.version import Version
from bayeslab.engine.running.proxies import RETURN_TYPES, StandIn


def stand_ins_for(
    version: Version, helpers: list[str], task: str, *, imitate: bool = False
) -> tuple[StandIn, ...]:
    """For the functions of the tasks `helpers`, but never for one that `task` itself is about.

    If they `imitate`, they return the kind of dictionary or matrix that the student's did.
    """
    tasks, stand_ins = version.suite.tasks, []
    for name in dict.fromkeys(name for helper in helpers for name in tasks[helper].names):
        node = version.suite.specification.definition(name)
        if isinstance(node, ast.FunctionDef) and name not in tasks[task].names:
            returned = version.log.returned.get(name, "")
            positional = [*node.args.posonlyargs, *node.args.args]
            stand_in = StandIn(
                name,
                positional=None if node.args.vararg else len(positional),
                keywords=tuple(parameter.arg for parameter in node.args.kwonlyargs),
                return_type=returned if imitate and returned in RETURN_TYPES else "",
            )
            stand_ins.append(stand_in)
    return tuple(stand_ins)


def with_stand_ins(version: Version, stand_ins: tuple[StandIn, ...], solution: Version) -> Version:
    log = version.log.for_another_version()
    return replace(version, stand_ins=stand_ins, solution=solution, log=log)
