"""The homework itself, and an instructor's edits to it."""

import doctest
import json
import re
import runpy
from fractions import Fraction
from math import log, prod

import pytest

from bayeslab import corpora
from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.authoring.handout.starter import starter_files
from bayeslab.engine.kit import Kit
from bayeslab.own_files import LEDGER
from support import ROOT, UNCONFINED, bayeslab, edit, write

KIT = Kit.open(ROOT, "all")
CHAPTER = read_chapter(KIT, "core")
Classifier = runpy.run_path(str(ROOT / "solution/core.py"))["NaiveBayesClassifier"]


def test_the_starter_is_not_stale():
    files = starter_files(KIT)
    found = {path.name: path.read_bytes() for path in ROOT.glob("starter/*") if path.is_file()}
    assert json.loads(found.pop(LEDGER)).keys() == files.keys() and found == files


@pytest.mark.parametrize("part", KIT.parts)
def test_the_stubs_import_and_the_docstrings_are_true(part):
    runpy.run_path(str(ROOT / f"starter/{part}.py"))
    names = runpy.run_path(str(ROOT / f"solution/{part}.py"))
    text = re.sub(r'(?m)^ *"""$', "", KIT.solution(part))
    outcome = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, names, part, None, 0)
    )
    assert outcome.attempted and not outcome.failed


def test_the_tokenizer():
    assert doctest.testmod(corpora) == (0, 1)


def table(section, width):
    text = CHAPTER.split(f"## {section}\n")[1].split("\n## ")[0]
    rows = [line.strip(" |").split(" | ") for line in text.splitlines() if line.strip()[:2] == "| "]
    return [row for row in rows if len(row) == width][1:]


def test_the_chapters_worked_example():
    training = table("A worked example", 2)
    model = Classifier().fit([text.split() for _, text in training], [c for c, _ in training])
    (scores,) = model.log_scores([["predictable", "with", "no", "fun"]])
    products = {}
    for label, *factors, product, score in table("A worked example", 7):
        products[label] = prod(map(Fraction, factors))
        assert products[label] == Fraction(product)
        assert f"{log(products[label]):.4f}" == score == f"{scores[label]:.4f}"
    assert f"= {float(products['neg'] / sum(products.values())):.4f}" in CHAPTER


def test_the_chapters_count_table():
    training, rows = table("Binary Naive Bayes", 3), table("Binary Naive Bayes", 5)
    data = [text.split() for _, text, _ in training], [label for label, _, _ in training]
    plain, binary = (Classifier(binary=b).fit(*data).count_table() for b in (False, True))
    columns = plain["pos"], plain["neg"], binary["pos"], binary["neg"]
    assert rows == [[n[5:], *(f"{c[n]:g}" for c in columns)] for n in sorted(plain["pos"])]


def test_the_chapters_figures_on_the_reviews():
    right = {}
    for binary in (False, True):
        model = Classifier(binary=binary).fit(*corpora.movie_reviews("train"))
        for split in ("dev", "test"):
            documents, labels = corpora.movie_reviews(split)
            right[binary, split] = sum(
                map(str.__eq__, model.predict(documents), labels, strict=True)
            )
    assert list(right.values()) == [150, 166, 158, 175]
    assert f"{right[False, 'dev']} and {right[True, 'dev']}" in CHAPTER
    assert (
        f"{right[False, 'test']} of 200" in CHAPTER
        and f"{len(model.vocab):,} word types" in CHAPTER
    )


def test_a_check_can_use_all_of_pytest(own_kit):
    source = """
import pytest

@pytest.fixture
def rng():
    return "own"

def test_request(student, request):
    student.agrees("word_features", [request.node.name], expected={"WORD_test_request": 1})

def test_own_fixture(student, rng):
    student.agrees("word_features", [rng], expected={"WORD_own": 1})

@pytest.mark.parametrize("token", "ab")
def test_parameters(student, token):
    student.agrees("word_features", [token])
"""
    write(own_kit, {"grader/checks/public/core/test_word_features.py": source})
    assert "100/100" in bayeslab("grade", own_kit / "solution/core.py", "--kit", own_kit).stdout


def test_written_answers_wait_for_marks(tmp_path):
    ((question, task),) = [item for item in KIT.parts["bpe"].tasks.items() if item[1].rubric]
    answer = f"{KIT.solution('bpe')}\n{task.names[0]} = 'Because <b>so</b>.'"
    write(tmp_path, {"class/ana.py": answer, "class/bo.py": answer})
    write(tmp_path, {"out/overrides.csv": f"student,question,score\nana,{question},2"})
    said = bayeslab(
        "grade-class", "class", "--out", "out", "--parts", "bpe", *UNCONFINED, cwd=tmp_path
    )
    ana, bo = (json.loads((tmp_path / f"out/results/{n}.json").read_text()) for n in ("ana", "bo"))
    assert (ana["score"], ana["max_score"]) == (102, 100 + task.points)
    assert (bo["score"], bo["max_score"]) == (100, 100) and "1 await marks" in said.stdout
    page = (tmp_path / f"out/questions/{question}.html").read_text("utf-8")
    assert page.count("Because &lt;b&gt;so") == 4 and "<b>so" not in page and "Model answer" in page
    assert "Model answer" not in (tmp_path / "out/feedback/bo.html").read_text("utf-8")


def test_a_slip_in_the_settings_is_not_blamed_on_confinement(own_kit, tmp_path):
    settings = own_kit / "assignment/assignment.toml"
    edit(settings, "for _ in range(8)", "for _ in rnage(8)")
    write(tmp_path, {"hw.py": f"{KIT.solution('core')}# mine"})
    done = bayeslab("grade", tmp_path / "hw.py", "--kit", own_kit, *UNCONFINED)
    assert "100/100" in done.stdout and "`warm_up`" in done.stderr
    edit(settings, '["movie_reviews"]', '["movie_review"]')
    done = bayeslab("release", "student", "--out", tmp_path / "hw", "--kit", own_kit, status=2)
    assert "`corpora`" in done.stderr
