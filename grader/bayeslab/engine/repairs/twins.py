"""Finding the method in which a class's bug shows, by letting the solution's twin answer for it.

Suppose that `log_scores` swaps two indices. With the twin's `log_scores` every check of the task
passes, so later tasks are marked that way. But a class with an empty `fit` would pass too, if its
`predict` only calls `log_scores`. So a method of the student's own must have been right.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import combinations

from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.version import Version
from bayeslab.engine.reading.statements import gives_a_result
from bayeslab.engine.repairs.stand_ins import methods_of
from bayeslab.engine.running.proxies import Twin

MOST_METHODS = 2  # a bug in training shows in each method that reads what was learnt

WithTwin = Callable[[Twin], Version]


def find_twin(version: Version, task: str, with_twin: WithTwin) -> Twin | None:
    """The one that answers for the fewest methods, and makes the failed task pass."""
    checks = version.failed_first(task)
    for twin in twins_to_try(version, task, MOST_METHODS):
        # A method that is never right may be a stub. With two such, the work is the twin's.
        if len(twin.answers) > 1 and len(set(twin.answers) - _ever_right(version, twin)) > 1:
            continue
        if not with_twin(twin).first_failed(checks) and is_earned(version, with_twin(twin), twin):
            return twin
    return None


def twins_to_try(version: Version, task: str, most_methods: int) -> Iterator[Twin]:
    """For one method, then for two. A twin answers for half of a class's methods at most."""
    specification, tasks = version.suite.specification, version.suite.tasks
    of_other_tasks = {m for other in tasks if other != task for m in tasks[other].methods}
    for name in version.suite.tasks[task].names:
        if name in specification.classes and name not in version.unwritten:
            methods = methods_of(version, name)
            # Nothing can stand in for a method that only changes the object.
            answering = [
                method
                for method, node in specification.methods(name).items()
                if gives_a_result(node) and method not in of_other_tasks
            ]
            for size in range(1, min(most_methods, len(methods) // 2) + 1):
                yield from (Twin(name, methods, some) for some in combinations(answering, size))


def is_earned(alone: Version, twinned: Version, twin: Twin) -> bool:
    """Whether the student's training is shown right by a method of their own."""
    is_right_by_itself = _ever_right(twinned, twin) or _ever_right(alone, twin)
    return bool(is_right_by_itself) or _rests_on_own_counts(twinned, twin)


def _rests_on_own_counts(twinned: Version, twin: Twin) -> bool:
    """`probability` may call the twin's `count`, and yet divide by a total of its own.

    Then a right result turns wrong if the student's object is trained on everything twice.
    """
    methods = twinned.suite.specification.methods(twin.name).items()
    training = tuple(
        name for name, node in methods if name != "__init__" and not gives_a_result(node)
    )
    stand_ins = tuple(
        twin._replace(doubled=training) if each == twin else each for each in twinned.stand_ins
    )
    log = twinned.log.for_another_version()
    with closing(replace(twinned, stand_ins=stand_ins, log=log)) as doubled:
        passed = (c for c in _unseen(_checks_of(twinned, twin)) if not twinned.attempt(c).failures)
        return any(s and s[0] == "gave" for c in passed for s in doubled.attempt(c).symptoms())


def _checks_of(version: Version, twin: Twin) -> list[Check]:
    suite = version.suite
    return [c for c in suite.checks if twin.name in suite.tasks[c.task].names and not c.slow]


def _unseen(checks: list[Check]) -> list[Check]:
    """The hidden ones, or all if the author wrote none."""
    return [check for check in checks if check.hidden] or checks


def _ever_right(version: Version, twin: Twin) -> set[str]:
    """The methods that gave two different right results by themselves, one of them on hidden input.

    A constant does not, and nor does a table of the public checks' answers.
    """
    checks = _checks_of(version, twin)
    everywhere = {answer for check in checks for answer in version.attempt(check).right_answers}
    unseen = {
        answer for check in _unseen(checks) for answer in version.attempt(check).right_answers
    }
    return {
        method
        for method in twin.methods
        if any(label == f"{twin.name}.{method}" for label, _ in unseen)
        and sum(label == f"{twin.name}.{method}" for label, _ in everywhere) > 1
    }
