"""A check passes only on evidence: a value crosses whole, stays usable, or is refused."""

import datetime
import random
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import FreqDist, Tree

from bayeslab.engine.checking.difference import difference
from bayeslab.engine.checking.runner import Budget, Runner
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.reader import read_submission
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.running import wire
from bayeslab.engine.running.local import ThisProcess
from bayeslab.engine.running.protocol import Call, Target
from bayeslab.engine.running.runtime import Runtime
from bayeslab.engine.settings import Limits
from other_homework import grading, one_task
from support import bayeslab, run, write


def crossed(value):
    return wire.decode(wire.encode(value))


KEYS = st.recursive(
    st.none() | st.integers(-(2**200), 2**200) | st.text() | st.binary() | st.dates(),
    lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2),
    max_leaves=4,
)
VALUES = st.recursive(
    KEYS | st.datetimes() | st.sets(KEYS, max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(VALUES)
def test_plain_data_crosses_whole(value):
    assert crossed(value) == value


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (pd.DataFrame({"a": [1.5, 2]}), pd.DataFrame({"a": [3.0, 2]})),
        (pd.DataFrame({"a": [1], "b": [2]}), pd.DataFrame({"b": [1], "a": [2]})),
        (pd.DataFrame({"a": [1, None]}), pd.DataFrame({"a": [1, 0]})),
        (pd.Series({"x": 1, "y": 2}), pd.Series({"y": 1, "x": 2})),
        (pd.Series({("a", 1): 1}), pd.Series({("a", 2): 1})),
        (pd.Series([1, pd.NA], dtype="Int64"), pd.Series([1, 1], dtype="Int64")),
        (pd.Series([1, 2]), [1, 2]),
        (pd.to_datetime(pd.Series(["2020-01-01"])), pd.to_datetime(pd.Series(["2020-01-02"]))),
        (pd.Index(["a"]), pd.Index(["b"])),
        (2**100, 2**100 + 1),
        (b"a", b"b"),
        (datetime.date(2020, 1, 1), datetime.date(2020, 1, 2)),
        ({frozenset("a"): 1}, {frozenset("b"): 1}),
        ({"a", "b"}, ["a", "a", "b"]),
        (FreqDist("aab"), FreqDist("abb")),
        (np.array([[1, 2]]), np.array([[1], [2]])),
    ],
    ids=lambda value: type(value).__name__,
)
def test_each_part_of_a_value_counts(right, wrong):
    assert difference(crossed(right), crossed(right)) is None
    assert difference(crossed(right), crossed(wrong))


def test_a_list_with_more_in_it_than_its_items_does_not_cross():
    assert crossed(Tree("S", ["a"])) == wire.Opaque("Tree object")


MEANS = '''import pandas as pd
def means(table):
    """By group."""
    return table.groupby("g").mean()
'''


def test_a_table_of_sums_is_not_one_of_means(tmp_path):
    check = 'import pandas\nstudent.agrees("means", pandas.DataFrame({"g": [1, 1], "x": [1, 2]}))'
    with grading(one_task(tmp_path, MEANS, "means", check, packages=["pandas"])) as grade:
        assert grade(MEANS).score == 10
        (verdict,) = grade(MEANS.replace(".mean()", ".sum()")).tasks[0].checks
    assert "at .rows[0][0]: expected 1.5, got 3" in verdict.message


@pytest.mark.parametrize("value", ["object()", "[1, {2: (x for x in [])}]", "1j", "'a' * 2**21"])
def test_the_author_is_told_of_what_cannot_be_compared(tmp_path, value):
    solution = f'def f():\n    """Make it."""\n    return {value}\n'
    with grading(one_task(tmp_path, solution, "f", 'student.agrees("f")')) as grade:
        result = grade(solution)
    assert result.score is None
    assert "task.public.it" in result.fault and "cannot be copied whole" in result.fault


GREET = '''def greet(name):
    """Say hello.

    >>> greet("Ann")
    Hello, Ann
    >>> for name in "ab": greet(name)
    Hello, a
    Hello, b
    >>> greet("")
    Traceback (most recent call last):
    ValueError: no name
    """
    if not name:
        raise ValueError("no name")
    print("Hello,", name)
'''


def test_what_an_example_prints_or_raises_is_compared(tmp_path):
    with grading(one_task(tmp_path, GREET, "greet", 'student.examples("greet")')) as grade:
        assert grade(GREET.replace('("no name")', '("other words")')).score == 10
        for old, new in [
            ('print("Hello,"', 'print("Bye,"'),
            ('print("Hello,", name)', "pass"),
            ('print("Hello,", name)', 'return f"Hello, {name}"'),
            ('print("Hello,", name)', 'print("Hello, Ann")'),
            ('raise ValueError("no name")', "return"),
        ]:
            assert grade(GREET.replace(old, new)).failed_tasks == ["task"], new


def test_prints_do_not_count_where_an_example_shows_a_value(tmp_path):
    solution = 'def f(x):\n    """\n    >>> f(1)\n    2\n    """\n    return x + 1\n'
    with grading(one_task(tmp_path, solution, "f", 'student.examples("f")')) as grade:
        assert grade("def f(x):\n    print('debug')\n    return x + 1").score == 10


ASK = 'def ask():\n    """Add two numbers."""\n    print(int(input("a? ")) + int(input("b? ")))\n'
ASKED = """
def dialogue(student):
    with student.console(typed=["1", "2", "30", "40"]) as console:
        student.ask()
        student.ask()
    return console.printed
student.agrees(dialogue, expected="a? b? 3\\na? b? 70\\n")
"""
MODEL = '''import random
import matplotlib.pyplot as plt
import numpy as np
np.random.seed(7)

class Model(dict):
    """Counts words."""
    def __init__(self, n):
        """Keep n."""
        self.n = n
    def fit(self, words):
        """Return self."""
        self.update({word: words.count(word) for word in words})
        return self
    def probability(self, word):
        """Its share."""
        return self[word] / sum(self.values())
    def words(self):
        """Yield them."""
        yield from self
    def plot(self):
        """Return the figure and its axes."""
        fig, ax = plt.subplots()
        ax.plot(list(self.values()))
        ax.set_xlabel("rank")
        return fig, ax
    def draw(self, rng):
        """A number."""
        return rng.random()
    def take(self, items):
        """The next."""
        return next(items)
    def noise(self):
        """From the global generators, and from one without a seed."""
        return [random.random(), np.random.rand(), np.random.default_rng().random()]
'''
USES = """
import itertools, random, numpy
model = student.Model(2)
student.agrees(lambda _: model.noise())
assert model.fit(["a", "a", "b"]) is model and model.n == 2 and len(model) == 2
student.agrees(lambda s: s.Model(2).fit(["a", "b"]).probability("a"), expected=0.5)
student.agrees(lambda _: list(model.words()), expected=["a", "b"])
_, ax = model.plot()
student.agrees(lambda _: [ax.get_xlabel(), ax.lines[0].get_ydata()], expected=["rank", [2, 1]])
for make in random.Random, numpy.random.default_rng:
    given, own = make(3), make(3)
    assert [model.draw(given) for _ in range(40)] == [own.random() for _ in range(40)]
    assert model.draw(make(3)) == model.draw(make(3))
expected = student.reference(lambda _: model.draw(rng))
student.agrees(lambda _: model.draw(rng), expected=expected)
numbers = (n for n in itertools.count())
assert [model.take(numbers), model.take(numbers)] == [0, 1]
"""


@pytest.mark.parametrize(
    ("solution", "name", "check", "slip"),
    [(ASK, "ask", ASKED, (") + int", ") - int")), (MODEL, "Model", USES, ('"rank"', '"word"'))],
    ids=["input and output", "objects and generators"],
)
def test_the_same_at_home_and_in_grading(tmp_path, solution, name, check, slip):
    kit = one_task(tmp_path / "kit", solution, name, check, packages=["numpy", "matplotlib"])
    wrong = solution.replace(*slip)
    with grading(kit) as grade:
        assert grade(solution, find_slips=False).tasks[0].checks[0].message == ""
        assert grade(wrong, find_slips=False).failed_tasks == ["task"]
    bayeslab("release", "student", "--kit", kit, "--out", home := tmp_path / "home")
    for source, status in (solution, 0), (wrong, 1):
        run(sys.executable, "-m", "pytest", cwd=write(home, {"first.py": source}), status=status)


def test_a_check_at_home_leaves_the_students_own_draws_alone():
    work = Submission("hw", {"hw.py": b"import random\ndef f(): return random.random()"})
    runner = Runner(read_submission(work, Starter(["f"])).program, ThisProcess(), Budget(Limits()))
    random.seed(5)
    drawn = wire.decode(runner.ask("f", Runtime.call, Call(Target("f"), [], {})).value)
    runner.close()
    assert (drawn, random.random()) == (random.Random(0).random(), random.Random(5).random())
