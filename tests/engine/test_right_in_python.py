"""Code that Python runs rightly loses nothing to how it is read, loaded or confined."""

import re

import pytest

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.reader import read_submission
from bayeslab.engine.reading.starter import Starter
from support import PRESENCE, TYPICAL, checks, confined, lost, notebook

TASK = ["word_features"]
USES_PREFIX = "def word_features(t):\n    return {PREFIX + w: t.count(w) for w in t}\n"
MAIN = "if __name__ == '__main__':\n    pass\nelse:\n    "
READS_HINTS = """import inspect, typing
def as_hinted(f):
    kind = {}
    return lambda tokens: kind(f(tokens))
@as_hinted
def word_features(t: typing.List[str]) -> dict:
    return [("WORD_" + w, t.count(w)) for w in t]
"""
RIGHT = {
    "an else that Python does not run": f"PREFIX = 'WORD_'\n{USES_PREFIX}{MAIN}PREFIX = 'x'",
    "an else that changes a table": "P = {0: 'WORD_'}\n"
    + USES_PREFIX.replace("PREFIX", "P[0]")
    + f"{MAIN}P.clear()",
    "an else in a notebook": {
        "hw.ipynb": notebook("PREFIX = 'WORD_'", USES_PREFIX, f"{MAIN}PREFIX = 'x'")
    },
    "an else that an import runs": {
        "hw.py": f"from settings import PREFIX\n{USES_PREFIX}",
        "settings.py": f"PREFIX = 'x'\n{MAIN}PREFIX = 'WORD_'",
    },
    "hints by get_annotations": READS_HINTS.format("inspect.get_annotations(f)['return']"),
    "hints by getfullargspec": READS_HINTS.format("inspect.getfullargspec(f)[-1]['return']"),
    "hints of a dataclass": "import dataclasses\n@dataclasses.dataclass\nclass C:\n    p: str\n"
    f"PREFIX = dataclasses.fields(C)[0].type('WORD_')\n{USES_PREFIX}",
    "hints that are text": "from __future__ import annotations\ndef f() -> WORD_ + 1: pass\n"
    f"WORD_ = 1\nPREFIX = f.__annotations__['return'][:5]\n{USES_PREFIX}",
    "a deep chain under a hint": "def word_features(t: list) -> dict:\n    if t is None: pass\n"
    + "    elif t is None: pass\n" * 400
    + "    return {'WORD_' + w: t.count(w) for w in t}",
    "hints that name nothing": "def word_features(t: List[str]) -> dict(str, int):\n"
    "    return {'WORD_' + w: t.count(w) for w in t}",
    "a lazy import": "lazy from collections import Counter\nlazy import spacy, math\n"
    "def word_features(t):\n    return Counter('WORD_' + w for w in t if math.pi)",
    "lazy imports in a circle": {
        "hw.py": "lazy from helpers import named\nPREFIX = 'WORD_'\n"
        "def word_features(t):\n    return {named(w): t.count(w) for w in t}",
        "helpers.py": "from hw import PREFIX\ndef named(w): return PREFIX + w",
    },
    "a lazy import of a graded name": {
        "hw.py": "lazy from helpers import features as word_features",
        "helpers.py": "def features(t):\n    return {'WORD_' + w: t.count(w) for w in t}",
    },
    "unpacking in comprehensions": "PREFIX = ''.join([*part for part in ('WORD', '_')])\n"
    "def word_features(t):\n    return {**{PREFIX + w: t.count(w)} for w in t}",
    "a template string": "W = 'WORD'\nPREFIX = t'{W}_'.values[0] + '_'\n" + USES_PREFIX,
    "except without brackets": "try:\n    PREFIX = {}[0]\nexcept KeyError, TypeError:\n"
    f"    PREFIX = 'WORD_'\n{USES_PREFIX}",
    "a frozendict": "def word_features(t):\n"
    "    return frozendict({'WORD_' + w: t.count(w) for w in t})",
    "a later version in a folder": {
        "Version 1/core.py": TYPICAL.replace("] += 1", "] = 1"),
        "Version 2/core.py": TYPICAL,
    },
    "a tenth version": {"hw9/a/x.py": TYPICAL.replace("] += 1", "] = 1"), "hw10/a/x.py": TYPICAL},
    "a final folder": {
        "first/hw.py": TYPICAL.replace("] += 1", "] = 1"),
        "the final/hw.py": TYPICAL,
    },
}


@pytest.mark.parametrize("name", RIGHT)
def test_full_marks(grade, name):
    assert not lost(grade(RIGHT[name], tasks=TASK))


@confined
@pytest.mark.parametrize(
    "move",
    [
        "os.replace('t/a', 'cache/a')",
        "os.rename('t', 'cache/t'); os.rename('cache/t', 'cache/u'); shutil.rmtree('cache/u')",
    ],
)
def test_files_can_be_moved_between_folders(grade, move):
    steps = f"[os.makedirs(f, exist_ok=True) for f in ('t', 'cache')]; open('t/a', 'w'); {move}"
    source = "import os, shutil\nPREFIX = 'WORD_'\n" + USES_PREFIX.replace(
        "    return", f"    {steps}\n    return"
    )
    result = grade(source, tasks=TASK)
    assert not lost(result) and not result.flags


@pytest.mark.parametrize(
    "draw",
    [
        "random.Random().random()",
        "random.seed() or random.random()",
        "random.SystemRandom().random()",
        "np.random.default_rng().random()",
        "np.random.RandomState().rand()",
        "GENERATOR.random()",
        "os.urandom(4).hex() + str(uuid.uuid4())",
    ],
)
def test_unseeded_draws_repeat(grade, draw):
    source = "import os, random, uuid, numpy as np\nGENERATOR = np.random.default_rng()\n"
    source += f"def word_features(t): return {{'a': {draw}, 'b': {draw}}}"
    first = grade(source, tasks=TASK, find_slips=False)
    assert first == grade(source, tasks=TASK, find_slips=False)
    drawn = re.search(r"got: +\{'a': (.*), 'b': (.*)\}", checks(first, TASK[0])[0].message)
    assert drawn[1] != drawn[2]


@pytest.mark.parametrize(
    "line",
    ["random.seed(int(time.time()))", "t = time.time_ns(); s = t % 99; rng = random.Random(s)"],
)
def test_a_seed_from_the_clock_is_flagged(grade, line):
    result = grade(f"import random, time\n{line}\n{TYPICAL}", tasks=TASK)
    assert result.flags == ["hw.py, line 2: a seed comes from the clock, so results may vary."]


def test_an_old_draft_of_two_parts_does_not_beat_a_parts_own_file(small_kit):
    kit = Kit.open(small_kit, "core,bpe")
    files = {"core.py": TYPICAL, "old/draft.py": f"{PRESENCE}\n{kit.solution('bpe')}"}
    submission = Submission("", {name: text.encode() for name, text in files.items()})
    graded = read_submission(submission, Starter.of(kit)).graded
    assert (graded["word_features"].path, graded["merge_pair"].path) == ("core.py", "old/draft.py")


def test_what_one_check_leaves_behind_fails_no_other(grade):
    """This works for one check at a time, as it would if a student ran each by itself."""
    source = """
calls = []
def word_features(tokens):
    calls.append(tokens)
    assert len(calls) <= 2
    return {"WORD_" + token: tokens.count(token) for token in tokens}
"""
    verdicts = checks(grade(source, tasks=TASK, find_slips=False), TASK[0])
    public = [verdict.status for verdict in verdicts if not verdict.hidden]
    assert "error" in {verdict.status for verdict in verdicts} and public.count("passed") > 2


@pytest.mark.parametrize(
    "filler",
    ["x{0} = {0}\n", "@property\ndef f{0}(x):\n    return {0}\n\n"],
    ids=["data", "functions"],
)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("] += 1", "] = 1"),
        ("in tokens:", "in tidyy(tokens):"),
        ("def word_features", "def word_feature"),
    ],
)
def test_a_slip_is_found_in_a_long_file(grade, filler, old, new):
    rest = "".join(map(filler.format, range(3000)))
    source = f"{rest}def tidy(tokens): return tokens\n{TYPICAL.replace(old, new)}\n{rest}"
    (slip,) = grade(source, tasks=TASK).slips
    assert new in source.split("\n")[slip.line - 1]


def test_a_comment_or_a_stopwatch_is_no_seed(grade):
    source = TYPICAL.replace(
        "    return features", "    # random.seed(time.time())\n    return features"
    )
    source += "\nimport random, time\nstart = time.time()\nSEED = 1\nrandom.seed(SEED)"
    assert not grade(source, tasks=TASK).flags


def test_a_function_that_exec_defines_is_not_said_to_be_missing(grade):
    result = grade(f"PREFIX = 'WORD_'\nexec({USES_PREFIX!r})", tasks=TASK)
    assert not lost(result) and not result.flags
