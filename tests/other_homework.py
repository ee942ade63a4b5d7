"""Small kits on other subjects than Naive Bayes."""

from contextlib import contextmanager

from bayeslab.authoring.handout.starter import write_starter
from bayeslab.authoring.new_kit import write_blank
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.workers.pool import Workers
from support import CONFINED, write


def make_kit(root, solution, tasks, checks=None, *, chapter="", packages=()):
    """`tasks` has each task's settings as TOML, and `checks` its files by "public/TASK"."""
    write_blank(root)
    for path in [*root.glob("grader/checks/*/first/*.py"), root / "grader/mistakes/first.toml"]:
        path.unlink()
    settings = (
        (root / "assignment/assignment.toml").read_text("utf-8").split("[part.first.tasks")[0]
    )
    settings = settings.replace("packages = []", f"packages = {list(packages)}")
    headings = ""
    for number, (task, toml) in enumerate(tasks.items(), 1):
        settings += f'[part.first.tasks.{task}]\ntitle = "About {task}"\npoints = 10\n{toml}\n'
        headings += "" if "answer" in toml else f"### Task {number}: `{task}`\n\n"
    files = {
        "assignment/assignment.toml": settings,
        "assignment/first.md": f"# Homework\n\n{headings}{chapter}",
        "solution/first.py": solution,
    }
    for name, text in (checks or {}).items():
        files[f"grader/checks/{name.replace('/', '/first/test_')}.py"] = text
    write_starter(Kit.open(write(root, files)))
    return root


def one_task(root, solution, name, check, **options):
    """All its points are in one public check, whose body is `check`."""
    body = "".join(f"    {line}\n" for line in check.strip("\n").split("\n"))
    checks = {"public/task": f"def test_it(student, rng):\n{body}"}
    return make_kit(
        root, solution, {"task": f'names = ["{name}"]\npublic_share = 1'}, checks, **options
    )


@contextmanager
def grading(root):
    with Workers(Kit.open(root), sandbox=CONFINED) as workers:

        def grade(source, **options):
            return workers.grade(Submission("hw", {"hw.py": source.encode()}), **options)

        yield grade
