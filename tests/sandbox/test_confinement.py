import json
import os
import re
import socket

import msgspec
import pytest

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.workers.pool import Workers
from misbehaving import BODIES, doing, with_body
from support import (
    BAYESLAB,
    ROOT,
    TYPICAL,
    WITHOUT_LANDLOCK,
    bayeslab,
    checks,
    confined,
    run,
    write,
)

pytestmark = confined


@pytest.mark.parametrize("name", BODIES)
def test_misbehaving_costs_only_its_own_task(grade, name):
    body, status = BODIES[name]
    result = grade(with_body(body))
    assert {check.status for check in checks(result, "create_vocab")} == {status}
    assert result.score == 85


def test_a_hang_is_waited_for_once(grade):
    result = grade(with_body("while True: pass"))
    told = " ".join(check.message + check.detail for check in checks(result, "create_vocab"))
    first, second, *others = map(float, re.findall(r"after ([\d.]+) s", told))
    assert (first, second, set(others)) == (1.5, 1.5 / 16, {1.5 / 64})


def test_a_function_that_hangs_twice_and_then_returns_keeps_its_other_checks(grade):
    result = grade(doing("while examples[:1] == [{'WORD_a': 1}]: pass"))
    failed = [c.id for c in checks(result, "create_vocab") if c.status != "passed"]
    assert failed == ["create_vocab.public.numbering", "create_vocab.public.repeated_feature"]


def test_a_hang_on_one_input_spares_the_other_checks(grade):
    result = grade(doing("while examples == [{}]: pass"))
    assert [c.id for c in checks(result, "create_vocab") if c.status != "passed"] == [
        "create_vocab.public.empty_example"
    ]


@pytest.mark.parametrize(
    "statements",
    [
        "print('é' * 1000, examples); print('x', file=sys.stderr); os.write(1, b'x')",
        "from concurrent.futures import ThreadPoolExecutor as T\nlist(T(8).map(len, examples))",
        "import asyncio\nasyncio.run(asyncio.sleep(0))",
        "time.sleep(0.02)",
        "import tempfile\nopen('log.txt', 'a').write('x'); tempfile.TemporaryFile().write(b'x')",
        "import decimal, sklearn.linear_model, bayeslab.corpora as c\nc.load('opinion_lexicon')",
    ],
)
def test_right_code_may(grade, statements):
    assert grade(doing(statements)).score == 100


@pytest.mark.parametrize(
    "attempt",
    [
        "open('{kit}/solution/core.py')",
        "open('{root}/solution/core.py')",
        "open('{kit}/grader/checks/hidden/core/test_classifier.py')",
        "open('{kit}/assignment/assignment.toml')",
        "os.listdir('{cache}')",
        "open('{tmp}/classmate.py')",
        "open('{tmp}/result.json', 'w')",
        "os.open('{tmp}/classmate.py', os.O_RDONLY | os.O_TRUNC)",
        "os.chmod('{tmp}/classmate.py', 0o777)",
        "os.link('{tmp}/classmate.py', 'mine')",
        "os.listdir('..')",
        "open(f'/proc/{{os.getppid()}}/environ')",
        "os.kill(os.getppid(), 0)",
        "os.setsid()",
        "os.execv(sys.executable, ['python'])",
        "import socket; socket.create_connection(('127.0.0.1', {port}))",
        "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {port}))",
    ],
)
def test_is_refused(grade, small_kit, tmp_path, attempt):
    write(tmp_path, {"classmate.py": TYPICAL})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        places = {"kit": small_kit, "root": ROOT, "cache": os.environ["XDG_CACHE_HOME"]}
        result = grade(
            doing(attempt.format(tmp=tmp_path, port=listener.getsockname()[1], **places))
        )
    assert "raised PermissionError" in checks(result, "create_vocab")[0].message
    assert [path.read_text() for path in tmp_path.iterdir()] == [TYPICAL]


def test_the_environment_is_cleared(small_kit, tmp_path):
    write(tmp_path, {"hw.py": with_body("raise KeyError(os.environ.get('COURSE_TOKEN', 'unset'))")})
    done = bayeslab("grade", tmp_path / "hw.py", "--kit", small_kit, env={"COURSE_TOKEN": "secret"})
    assert "KeyError: 'unset'" in done.stdout


def test_no_solution_is_in_memory_even_beside_a_stand_in(grade):
    search = """
import gc
def word_features(tokens): return {}
class NaiveBayesClassifier:
    def fit(self, documents, labels):
        word_features(documents[0])
        functions = [f for f in gc.get_objects() if type(f) is type(word_features)]
        names = {f.__name__ for f in functions}
        raise KeyError(sorted(names & {"features_to_ids", "test_unbalanced", "proxy"}))
    def __init__(self, **options): pass
"""
    assert "KeyError: ['proxy']" in checks(grade(search), "classifier")[0].message


def test_hidden_input_cannot_be_carried_out(grade):
    leaky = """
import builtins
def word_features(tokens):
    builtins.seen = tokens
    open("seen.txt", "a").write(repr(tokens))
    print(tokens)
    raise ValueError(tokens)
def create_vocab(examples):
    kept = open("seen.txt", "a+")
    raise ValueError("what was seen", vars(builtins).get("seen"), kept.seek(0), kept.read()[-200:])
"""
    result = grade(leaky)
    details = (check.detail for check in checks(result, "word_features") if check.hidden)
    secret = re.search(r"'([a-z]{6,})'", " ".join(details))[1]
    assert f"'{secret}'" not in msgspec.json.encode(result.for_student()).decode()
    assert "was seen', [" in checks(result, "create_vocab")[0].message  # public input can


def test_nothing_reaches_the_next_submission(grade):
    look = "import builtins, numpy\nplaces = dir(builtins), dir(numpy), os.listdir()\n"
    look += "raise KeyError(['left' in place for place in places])"
    leave = "import builtins, numpy\nbuiltins.left = numpy.left = open('left', 'w')\n"
    for source, found in ((leave + look, True), (look, False)):
        result = grade(with_body(source), tasks=["create_vocab"], find_slips=False)
        assert f"KeyError: {[found] * 3}" in checks(result, "create_vocab")[0].message


def test_chance_does_not_move_a_grade(grade, small_kit):
    """Python salts its hashes anew in each process, so the second run has a server of its own."""
    draws = "import random, numpy\nraise KeyError(random.random(), numpy.random.rand(), hash('x'))"
    first = grade(with_body(draws), tasks=["create_vocab"], find_slips=False)
    with Workers(Kit.open(small_kit)) as workers:
        submission = Submission("hw", {"hw.py": with_body(draws).encode()})
        assert first == workers.grade(submission, ["create_vocab"], find_slips=False)
    assert "KeyError: (0." in checks(first, "create_vocab")[0].message


def test_without_confinement_only_the_kits_own_files_are_graded(small_kit, tmp_path):
    """Even as root, where another uid could read this world-readable submission."""
    write(tmp_path, {"hw.py": f"{TYPICAL}# mine"})
    grade = [*WITHOUT_LANDLOCK, *BAYESLAB, "grade", "--kit", small_kit, "--json", "/etc/passwd"]
    refused = run(*grade, tmp_path / "hw.py", status=3)
    assert "WSL2" in refused.stderr and "--no-sandbox" in refused.stderr and not refused.stdout
    forced = run(*grade, tmp_path / "hw.py", "--no-sandbox")
    assert json.loads(forced.stdout.splitlines()[1])["score"] == 100
    own = json.loads(run(*grade[:-1], ROOT / "solution/core.py").stdout)
    assert own["score"] == 100 and "without confinement" in own["notes"][-1]
