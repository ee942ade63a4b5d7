"""Finding the method in which a class's bug shows, by letting the solution's twin answer for it.

Suppose that `log_scores` swaps two indices. With the twin's `log_scores` every check of the task
passes, so later tasks are marked that way. But a class with an empty `fit` would pass too, if its
`predict` only calls `log_scores`. So a method of the student's own must have been right.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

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
    return bool(_ever_right(twinned, twin) or _ever_right(alone, twin))


def _ever_right(version: Version, twin: Twin) -> set[str]:
    """The methods that gave two different right results by themselves, one of them on hidden input.

    A constant does not, and nor does a table of the public checks' answers.
    """
    suite = version.suite
    tasks = [name for name, task in suite.kit.tasks.items() if twin.name in task.names]
    checks = (check for task in tasks for check in suite.checks_of(task) if not check.slow)
    answers = {check: version.attempt(check).right_answers for check in checks}
    everywhere = set().union(*answers.values())
    has_hidden = any(check.hidden for check in answers)
    unseen = set().union(*(found for check, found in answers.items() if check.hidden == has_hidden))
    return {
        method
        for method in twin.methods
        if any(label == f"{twin.name}.{method}" for label, _ in unseen)
        and sum(label == f"{twin.name}.{method}" for label, _ in everywhere) > 1
    }
