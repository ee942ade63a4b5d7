"""A tiny homework on another subject, which starts far sooner than the real one."""

import shutil

import pytest

from support import bayeslab, write

SOLUTION = '''

def mean_gap(numbers: list[float]) -> float:
    """Return the mean distance of the numbers from their mean."""
    centre = mean(numbers)
    return mean([abs(number - centre) for number in numbers])


why = "Squares weigh the far numbers more."
'''
SETTINGS = """
[part.first.tasks.mean_gap]
title = "Measure the spread"
points = 10
names = ["mean_gap"]
builds_on = ["mean"]

[part.first.tasks.why]
title = "Explain"
points = 2
names = ["why"]
rubric = "Any reason."

[limits]
check_seconds = 0.4
statement_seconds = 0.4
"""
CHAPTER = """
### Task 2: `mean_gap`

Measure the spread.

```python
gap = mean_gap([1, 5])
```

```python
f"twice the gap is {gap * 2}"
```

### Task 3: `why`

Why square?
"""
CHECK = '''
def test_pair(student):
    """Two numbers lie half their distance from their mean."""
    student.agrees("mean_gap", [1, {}])
'''


@pytest.fixture(scope="session")
def tiny_release(tmp_path_factory):
    kit = tmp_path_factory.mktemp("tiny") / "kit"
    bayeslab("init", "--blank", kit)
    added = {
        "solution/first.py": SOLUTION,
        "assignment/assignment.toml": SETTINGS,
        "assignment/first.md": CHAPTER,
    }
    write(kit, {name: (kit / name).read_text() + text for name, text in added.items()})
    for side, number in (("public", 3), ("hidden", 8)):
        write(kit, {f"grader/checks/{side}/first/test_mean_gap.py": CHECK.format(number)})
    bayeslab("release", "student", "--kit", kit, "--out", kit.with_name("hw"))
    return kit.with_name("hw")


@pytest.fixture
def folder(tiny_release, tmp_path):
    # Wine lacks the system call behind the usual copy function.
    return shutil.copytree(tiny_release, tmp_path / "mes devoirs é", copy_function=shutil.copy)
