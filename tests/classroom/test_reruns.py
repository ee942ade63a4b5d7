"""Whatever has changed since the last run, `grade-class` writes what a fresh run would."""

import csv
import re
import shutil
from random import Random

import pytest

from bayeslab.authoring.handout.starter import write_starter
from bayeslab.authoring.new_kit import write_blank
from bayeslab.engine.kit import Kit
from support import bayeslab, confined, edit, notebook, write

pytestmark = confined

SETTINGS = "kit/assignment/assignment.toml"
HIDDEN = "kit/grader/checks/hidden/first/test_mean.py"
PUBLIC = "kit/grader/checks/public/first/test_mean.py"
LARGEST = "def largest(numbers):\n    return max(numbers)\n"
MEAN = "def mean(numbers):\n    return sum(numbers) / len(numbers)\n"
STATEFUL = f"""seen = list(range(0))
def mean(numbers):
    seen.append(numbers)
    assert len(seen) < 3
    return sum(numbers) / len(numbers)
{LARGEST}"""
COPIED = f"""import listed
# add them up like pebbles on a beach, and share the heap among all who came along that day
{MEAN.replace("sum(", "listed.total(")}{LARGEST}"""
CLASS = {
    "ana.py": STATEFUL,
    "bo.py": STATEFUL,
    "cy.py": f"import unlisted\n{MEAN.replace('sum(', 'unlisted.total(')}{LARGEST}",
    "di.py": MEAN.replace("    return", "    open('../x', 'w')\n    return") + LARGEST,
    "eve.py": COPIED,
    "fay.py": COPIED,
    "gus.ipynb": notebook(MEAN.replace(" / ", " // "), LARGEST.replace("max", "min")),
    "hal.py": f"import random\n{MEAN}def largest(x):\n    return random.Random().choice(x)",
}
SECOND_PART = {
    "solution/second.py": LARGEST.replace(":\n", ':\n    """The largest."""\n'),
    "assignment/second.md": "# More\n\n### Task 1: `largest`\n\nFind it.\n",
    "grader/checks/public/second/test_largest.py": "def test_two(student):\n"
    "    student.agrees('largest', [1, 2])\n",
    "grader/checks/hidden/second/test_largest.py": "import pytest\n"
    "@pytest.mark.parametrize('n', range(6))\n"
    "def test_any(student, rng, n):\n    student.agrees('largest', [rng.random(), rng.random()])\n",
}


class Course:
    """Each public method makes one change. Most undo it when they are called again."""

    def __init__(self, home):
        self.home, self.options = home, []
        write_blank(home / "kit")
        edit(home / SETTINGS, "packages = []", 'packages = ["listed"]')
        edit(home / SETTINGS, 'parts = ["first"]', 'parts = ["first", "second"]')
        self._append(SETTINGS, '[part.second]\ntitle = "More"\n[part.second.tasks.largest]')
        self._append(SETTINGS, 'title = "The largest"\npoints = 10\nnames = ["largest"]')
        write(home / "kit", SECOND_PART)
        write(home / "class", CLASS)
        (home / "site-packages").mkdir()
        for part, path in (
            ("first", PUBLIC),
            ("second", "kit/grader/checks/public/second/test_largest.py"),
        ):
            log = f"print({part!r}, file=open({str(home / 'log')!r}, 'a'))"
            task = "mean" if part == "first" else "largest"
            self._append(
                path, f"def test_logged(student):\n    {log}\n    student.agrees({task!r}, [4])"
            )
        self._derive()

    def points(self):
        edit(self.home / SETTINGS, "points = 1", "points = 11")
        self._derive()

    def weight(self):
        edit(self.home / PUBLIC, "def test_fraction", "@pytest.mark.weight(3)\ndef test_fraction")

    def wording(self):
        edit(self.home / HIDDEN, '\n    """\n', '\n    Try again.\n    """\n')
        edit(self.home / PUBLIC, '    """', '    """Now: ')
        edit(self.home / "kit/grader/mistakes/first.toml", 'title = "', 'title = "Oh! ')
        edit(self.home / SETTINGS, 'title = "The', 'title = "The very')
        edit(self.home / "kit/solution/first.py", '    """Return', '    """Return, please,')
        self._append("kit/assignment/first.md", "One more sentence.")
        self._derive()

    def decision(self):
        self._append("out/overrides.csv", "gus,,,Well tried")

    def check(self):
        name = f"test_{(self.home / HIDDEN).stat().st_size}"
        self._append(HIDDEN, f"def {name}(student):\n    student.agrees('mean', [1, 8])")

    def off(self):
        self._toggle(SETTINGS, "off = []", 'off = ["mean.public.fraction"]')

    def solution(self):
        self._toggle("kit/solution/first.py", "return sum(", "return 1 * sum(")

    def variant(self):
        self._toggle("kit/grader/mistakes/first.toml", "// len", "% len")

    def seed(self):
        edit(self.home / SETTINGS, "seed = ", "seed = 1")

    def package(self):
        self._install("unlisted.py")

    def fault(self):
        """Without a package that the homework allows, the work that imports it is held."""
        self._install("listed.py")

    def confinement(self):
        self.options = [] if self.options else ["--no-sandbox"]

    def resubmission(self):
        self._toggle("class/bo.py", "< 3", "< 4")

    def grade(self, out="out"):
        """Returns the parts in which some check ran."""
        (self.home / "log").write_text("")
        (self.home / out / "instructor-only/regrades").unlink(missing_ok=True)  # only history
        places = {"PYTHONPATH": "site-packages", "XDG_CACHE_HOME": f"cache of {out}"}
        environment = {name: str(self.home / folder) for name, folder in places.items()}
        command = [
            "grade-class",
            "class",
            "--kit",
            "kit",
            "--out",
            out,
            "--jobs",
            "1",
            *self.options,
        ]
        done = bayeslab(*command, cwd=self.home, env=environment, status=None)
        assert done.returncode == (0 if (self.home / "site-packages/listed.py").exists() else 3), (
            done.stderr
        )
        return set((self.home / "log").read_text().split())

    def reports(self, out="out"):
        folder = self.home / out
        names = (path.relative_to(folder).as_posix() for path in folder.rglob("*.*"))
        shown = (name for name in names if not re.fullmatch(r"instructor-only/.*\.json", name))
        return {
            name: (folder / name).read_bytes() for name in shown if "bayeslab-files" not in name
        }

    def fresh_reports(self):
        for name in ("fresh", "cache of fresh"):
            shutil.rmtree(self.home / name, ignore_errors=True)
        write(
            self.home / "fresh", {"overrides.csv": (self.home / "out/overrides.csv").read_bytes()}
        )
        self.grade("fresh")
        return self.reports("fresh")

    def rows(self):
        with (self.home / "out/grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def _derive(self):
        write_starter(Kit.open(self.home / "kit"))

    def _append(self, name, text):
        write(self.home, {name: f"{(self.home / name).read_text()}\n{text}\n"})

    def _toggle(self, name, one, other):
        is_changed = other in (self.home / name).read_text()
        edit(self.home / name, *((other, one) if is_changed else (one, other)))

    def _install(self, name):
        path = self.home / "site-packages" / name
        path.unlink() if path.exists() else path.write_text("total = sum\n")


CHANGES = "points weight wording decision check off solution variant seed package fault confinement"
CHANGES = [*CHANGES.split(), "resubmission"]


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    edit(tmp_path / PUBLIC, "def test_whole", "import pytest\n\n\ndef test_whole")
    return course


@pytest.mark.parametrize("seed", [1, 2])
def test_any_changes_give_the_bytes_of_a_fresh_run(course, seed):
    random = Random(seed)
    course.grade()
    for change in [*random.sample(CHANGES, len(CHANGES)), *random.choices(CHANGES, k=3)]:
        getattr(course, change)()
        course.grade()
        assert course.reports() == course.fresh_reports(), change


def test_only_the_part_that_changed_is_run(course):
    course.fault()
    assert course.grade() == {"first", "second"}
    for change in (course.points, course.weight, course.wording, course.decision):
        before = course.reports()
        change()
        assert course.grade() == set() and course.reports() != before, change
    for change in (course.check, course.off, course.solution):
        change()
        assert course.grade() == {"first"}, change


def test_a_grade_follows_its_cause_and_no_classmate(course):
    course.grade()
    rows = course.rows()
    assert rows["ana"]["score"] == rows["bo"]["score"] and rows["eve"]["score"] == ""
    assert (rows["cy"]["mean"], rows["di"]["mean"]) == ("0", "5")
    course.package()
    course.fault()
    course.grade()
    assert (course.rows()["cy"]["mean"], course.rows()["eve"]["similar_to"]) == ("10", "fay")
    course.confinement()
    course.grade()
    assert course.rows()["di"]["mean"] == "10"


def test_a_damaged_result_or_answer_key_is_worked_out_again(course):
    course.grade()
    before = course.reports()
    for path in [*course.home.glob("out/instructor-only/parts/*"), *course.home.rglob("*.bin")]:
        path.write_bytes(path.read_bytes()[:20])
    assert course.grade() == {"first", "second"} and course.reports() == before


def test_a_broken_check_file_is_named(course):
    write(course.home, {HIDDEN: "def x(:"})
    done = bayeslab(
        "grade-class", "class", "--kit", "kit", "--out", "out", cwd=course.home, status=3
    )
    assert "hidden/first/test_mean.py is broken" in done.stderr and "Median" not in done.stdout
