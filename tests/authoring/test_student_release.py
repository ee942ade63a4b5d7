import json
import re
import shutil
import sys
import zipfile

import nbformat
import pytest

from bayeslab.authoring.handout import starter
from bayeslab.authoring.handout.page import handout
from bayeslab.authoring.handout.stubs import starter_blocks
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission, read_path
from bayeslab.engine.reading.reader import read_submission
from bayeslab.engine.reading.starter import Starter
from bayeslab.notebook.unfinished import MARK
from support import (
    ROOT,
    SOLUTION,
    TYPICAL,
    bayeslab,
    edit,
    notebook,
    run,
    write,
)

KIT = Kit.open(ROOT, "all")
ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    out = tmp_path_factory.mktemp("release") / "homework"
    bayeslab("release", "student", "--out", out)
    return out


@pytest.fixture
def folder(release, tmp_path):
    with zipfile.ZipFile(release.with_suffix(".zip")) as archive:
        archive.extractall(tmp_path / "mes devoirs é")
    return tmp_path / "mes devoirs é"


def pytest_in(folder, *arguments, status, python=sys.executable, **options):
    return run(python, "-m", "pytest", *arguments, cwd=folder, status=status, **options).stdout


@pytest.mark.skipif(not shutil.which("uv"), reason="needs uv")
@pytest.mark.parametrize("version", [sys.executable, "3.13"], ids=["our Python", "Colab's"])
def test_it_needs_only_its_requirements_and_no_posix(folder, tmp_path, version):
    run("uv", "venv", "--no-project", "--python", version, tmp_path / "env")
    pins = ["-r", folder / "requirements.txt", "-c", ROOT / "constraints.txt"]
    run("uv", "pip", "install", "--python", tmp_path / "env", *pins, cwd=tmp_path)
    python = next(tmp_path.glob("env/[bS]*/python*"))
    said = pytest_in(folder, status=1, python=python, env=ASCII)
    assert "0/38 public points. Hidden checks hold 62 more" in said
    assert "Next task: word_features" in said and "waits" not in said
    assert not re.search("matplotlib|nltk", (folder / "requirements.txt").read_text())
    gone = "import os, signal\nfor n in 'fork', 'kill': delattr(os, n)\ndel signal.setitimer"
    write(folder, {"core.py": f"# café\n{TYPICAL}", "no_posix.py": gone})
    said = pytest_in(folder, "-p", "no_posix", status=0, python=python, env=ASCII)
    assert "38/38" in said and "166 of 200" in said
    cells = "from bayeslab.notebook import *; set_up(); from core import *; check('word_features')"
    assert "6/6" in run(python, "-m", "IPython", "-c", cells, cwd=folder).stdout
    lazily = "lazy import math\ndef word_features(tokens): return math.pi"
    said = pytest_in(write(folder, {"core.py": lazily}), status=1, python=python)
    assert ("This is Python 3.13, and the grader has 3.15" in said) == (version == "3.13")


def test_verdicts_and_hints_are_the_graders(folder, grade):
    source = TYPICAL.replace("alpha=self.alpha)", "alpha=self.alpha, fit_prior=False)")
    write(folder, {"core.ipynb": notebook("input()", source)})
    said = pytest_in(folder, "-vv", "-k", "not movie_reviews", status=1)
    result = grade({"core.ipynb": notebook(source)})
    for check in (check for task in result.tasks[:4] for check in task.checks if not check.hidden):
        task, _, name = check.id.split(".")
        assert f"test_{task}.py::test_{name} {'PASSED' if check.score else 'FAILED'}" in said
    assert result.mistakes[0].title in said and "waits for classifier" in said


def test_a_students_own_tests_run_as_usual(folder):
    write(folder, {"test_mine.py": "def test_it(): assert 1 == 2"})
    assert "1 failed in" in pytest_in(folder, "test_mine.py", status=1)


def test_the_whole_folder_can_be_handed_in(folder, graders):
    write(folder, {"core.py": TYPICAL})
    result = graders.grade(read_path(folder))
    assert result.score == 100 and not result.flags


def test_no_secret_goes_out(release):
    everything = b"".join(path.read_bytes() for path in release.rglob("*") if path.is_file())
    for secret in (
        str(KIT.settings.seed),
        "test_odd_tokens",
        ".hidden.generated",
        "Counter(tokens)",
    ):
        assert secret.encode() not in everything


@pytest.mark.parametrize(
    ("path", "leak", "said"),
    [
        ("assignment/core.md", "Hint: `vocab[name] = len(vocab)`", "an answer"),
        ("grader/checks/probes/core.py", SOLUTION, "an answer"),
        (
            "grader/checks/public/core/test_classifier.py",
            "hidden/core/test_word_features.py",
            "hidden",
        ),
        (
            "datasets/README.md",
            'def word_features(tokens):\n    return Counter("WORD_" + token for token in tokens)',
            "variant",
        ),
    ],
    ids=["handout", "probes", "hidden check", "variant"],
)
def test_a_leak_fails_the_build(own_kit, tmp_path, path, leak, said):
    leak = (own_kit / "grader/checks" / leak).read_text("utf-8") if leak.endswith(".py") else leak
    with (own_kit / path).open("a", encoding="utf-8") as file:
        file.write(f"\n{leak}\n")
    done = bayeslab("release", "student", "--kit", own_kit, "--out", tmp_path / "out", status=2)
    assert said in done.stderr and not (tmp_path / "out").exists()


def test_a_new_release_never_overwrites_work(release, tmp_path):
    out = shutil.copytree(release, tmp_path / "out")
    edit(out / "core.py", "raise NotImplementedError", "return print")
    assert (
        "core.py would be overwritten"
        in bayeslab("release", "student", "--out", out, status=2).stderr
    )


def test_a_release_and_the_secrets_never_share_a_folder(release, tmp_path):
    out = shutil.copytree(release, tmp_path / "out")
    assert "is for students" in bayeslab("release", "gradescope", "--out", out, status=2).stderr
    bayeslab("release", "gradescope", "--out", tmp_path / "both")
    (tmp_path / "zipped").mkdir()
    write(tmp_path / "zipped/answers.zip", {"core.py": SOLUTION})
    write(out, {"checks/answers.py": SOLUTION})
    for folder in (tmp_path / "both", tmp_path / "zipped", out):
        assert "give away" in bayeslab("release", "github", "--out", folder, status=2).stderr


def test_a_release_is_not_taken_for_the_kit(release):
    done = bayeslab("grade", ROOT / "solution", "--kit", release, status=2)
    assert "is a student release" in done.stderr


def test_the_handout_is_typeset_offline(release, page):
    page.goto((release / "handout.html").as_uri())
    fraction = page.locator("math[display=block] mfrac").first
    above, below = (fraction.locator("> *").nth(i).bounding_box() for i in (0, 1))
    assert above["y"] + above["height"] <= below["y"] + 1
    assert "$" not in page.inner_text("main") and not page.locator("[src], link").count()


def test_the_handout_has_contents_and_plots_and_fits_a_phone(page, tmp_path):
    """Only one part's plots, which are slow to draw."""
    with_plots = handout(Kit.open(ROOT, "logistic"), with_plots=True)
    write(tmp_path, {"handout.html": handout(KIT, with_plots=False), "plots.html": with_plots})
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "handout.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    links = page.eval_on_selector_all("a[href^='#']", "all => all.map(a => a.hash.slice(1))")
    ids = page.eval_on_selector_all("[id]", "all => all.map(element => element.id)")
    assert {f"task-{task}" for task in KIT.tasks} <= set(links) <= set(ids)
    assert page.locator("nav tr", has_text="log_priors").inner_text().endswith("7")
    page.goto((tmp_path / "plots.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    widths = page.eval_on_selector_all("#logistic img", "all => all.map(i => i.naturalWidth)")
    assert len(widths) == 3 and all(widths)


@pytest.mark.parametrize("part", KIT.parts)
def test_the_notebook_runs_untouched_and_completed_in_a_real_kernel(part, tmp_path):
    """The notebook is no file while it runs, as on Colab."""
    nbclient = pytest.importorskip("nbclient")
    bayeslab("release", "student", "--parts", part, "--out", tmp_path / "out")
    book = nbformat.read(tmp_path / f"out/{part}.ipynb", 4)
    nbformat.validate(book)
    (tmp_path / f"out/{part}.ipynb").unlink()
    stubs = tuple(block.text.strip("\n") for block in starter_blocks(KIT, part) if block.name)
    completed = [cell for cell in book.cells if cell.source.startswith(stubs)]
    for cell in completed:
        cell.source = KIT.solution(part) if cell is completed[0] else ""
    saved = Submission("", {"hw.ipynb": nbformat.writes(book).encode()})
    steps = read_submission(saved, Starter.of(KIT)).statements
    for cell, line in (map(int, re.findall(r"\d+", step.where)) for step in steps):
        source = book.cells[cell - 1].source
        assert not source.startswith(MARK) or "import " in source.split("\n")[line - 1]
    untouched = nbformat.reads(starter.notebook(KIT, part), 4).cells
    book.cells[:0] = untouched  # first "Run all" as it is handed out, then completed
    for number, cell in enumerate(book.cells):
        cell.id = str(number)
    nbclient.NotebookClient(book, resources={"metadata": {"path": tmp_path / "out"}}).execute()
    assert "So far: 0/" in json.dumps(book.cells[len(untouched) - 1].outputs)
    assert "This experiment" not in json.dumps(book.cells[len(untouched) :])
    public = sum(
        KIT.points(t, hidden=False) for t, s in KIT.parts[part].tasks.items() if not s.rubric
    )
    assert f"{public}/{public} public points" in json.dumps(book.cells[-1].outputs)
