"""A stand-in is the solution's function, called in place of a student's broken helper.

The solution never enters the student's process. A proxy there (`running/proxies.py`) sends the
arguments to the version's Runner, which asks the solution's own process.
"""

import ast
from dataclasses import replace

from bayeslab.engine.checking.version import Version
from bayeslab.engine.running.proxies import RETURN_TYPES, StandIn, StandIns, Twin


def stand_ins_for(
    version: Version, helpers: list[str], task: str, *, imitate: bool = False
) -> StandIns:
    """For the code of the tasks `helpers`, but never for any that `task` itself is about.

    If they `imitate`, they return the kind of dictionary or matrix that the student's did.
    """
    tasks, specification = version.suite.tasks, version.suite.specification
    stand_ins: list[StandIn | Twin] = []
    for name in dict.fromkeys(name for helper in helpers for name in tasks[helper].names):
        node = None if name in tasks[task].names else specification.definition(name)
        if isinstance(node, ast.ClassDef):
            methods = methods_of(version, name)
            stand_ins.append(Twin(name, methods, answers=methods))
        elif isinstance(node, ast.FunctionDef):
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


def methods_of(version: Version, graded_class: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(["__init__", *version.suite.specification.methods(graded_class)]))


def with_stand_ins(version: Version, stand_ins: StandIns, solution: Version) -> Version:
    log = version.log.for_another_version()
    return replace(version, stand_ins=stand_ins, solution=solution, log=log)
