"""A class that is graded in process, by a grader that reads its verdicts from the submission."""

import csv
import re
import tarfile
import tomllib

import tomli_w

from bayeslab.classroom.run import Request, grade_class
from bayeslab.engine.fingerprint import digest
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Mistake, Result, Slip, Task, Verdict, WrittenAnswer
from bayeslab.migrations import graded_folder
from bayeslab.workers.pool import Graded
from support import ROOT, write

ESSAY = "bpe_independence"  # 6 points, beside 100 for the code of the part bpe
GRADEBOOK = (ROOT / "examples/gradebook.csv").read_text("utf-8")  # out of 20


def work(answer="", code="", **scores):
    """A submission that earns these scores, and full marks in every other task."""
    return f'{code}\n# earns {scores}\n{ESSAY} = """{answer}"""\n'


class MadeUpGrader:
    jobs = 1

    def __init__(self, kit):
        self.kit = kit

    def regrade(self, submission, remembered):
        key = digest(self.kit.checksum, submission.files)
        result = self.grade(submission)
        return Graded(result, {key: result})

    def grade(self, submission):
        code = {name: data.decode() for name, data in submission.files.items()}
        text = "".join(code.values())
        result = Result(
            submission=submission.name, score=0, max_score=self.kit.max_score, code=code
        )
        if "# breaks the grader" in text:
            result.score, result.fault = None, "out of disk"
            return result
        for name, task in self.kit.tasks.items():
            if task.rubric:
                answer = "".join(re.findall(rf'(?s){name} = """(.*?)"""', text))
                result.answers.append(
                    WrittenAnswer(id=name, title=task.title, text=answer, max_score=task.points)
                )
                continue
            score = int("".join(re.findall(rf"'{name}': (\d+)", text)) or task.points)
            points = {"score": score, "max_score": task.points}
            status = "passed" if score == task.points else "failed"
            check = Verdict(
                id=f"{name}.hidden.right",
                title="It is right.",
                hidden=True,
                status=status,
                **points,
            )
            check.detail = f"secret input, got {score}"
            if status == "failed" and "# off by one" in text:
                check.mistake = "off_by_one"
                result.mistakes.append(Mistake("off_by_one", "Off by one", "Count again.", "Sums"))
            if status == "failed" and "# slip" in text:
                line = text[: text.index("# slip")].count("\n") + 1
                edit = {"kind": "a wrong operator", "edit": "+ the secret edit"}
                result.slips.append(Slip(file=next(iter(code)), line=line, tasks=[name], **edit))
                check.hidden, check.detail = False, ""
            result.tasks.append(
                Task(id=name, part=self.kit.part_of(name), checks=[check], **points)
            )
            result.score += score
        return result


class MadeUpClass:
    """A download, a kit of the part bpe without checks or data, and the folder of grades."""

    def __init__(self, home):
        self.home, self.out = home, home / "out"
        copied = ["assignment/assignment.toml", "starter/bpe.ipynb", "starter/bpe.py"]
        copied += ["solution/bpe.py", "solution/core.py"]
        write(home / "kit", {name: (ROOT / name).read_bytes() for name in copied})
        self.configure(parts=["bpe"])

    def settings(self):
        return tomllib.loads((self.home / "kit/assignment/assignment.toml").read_text("utf-8"))

    def configure(self, **changes):
        text = tomli_w.dumps(self.settings() | changes)
        write(self.home / "kit", {"assignment/assignment.toml": text})

    def configure_task(self, task, **changes):
        parts = self.settings()["part"]
        parts["bpe"]["tasks"][task] |= changes
        self.configure(part=parts)

    def hand_in(self, files):
        write(self.home / "class", files)

    def override(self, *rows, header="student,question,score,comment"):
        write(self.out, {"overrides.csv": "\n".join([header, *rows])})

    def grade(self, gradebook=None, parts=None, **options):
        """Returns what the command would print."""
        kit = Kit.open(self.home / "kit", parts)
        book = gradebook and write(self.home, {"export.csv": gradebook}) / "export.csv"
        request = Request(self.home / "class", self.out, book, **options)
        kept = graded_folder.for_grading(kit, request)
        outcome = grade_class(kit, request, MadeUpGrader(kit))
        return f"{kept}\n{outcome.graded_now} graded now\n{outcome.overview.as_text()}"

    def rows(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def scores(self):
        return {name: f"{row['score']}/{row['max_score']}" for name, row in self.rows().items()}

    def entered(self):
        """The gradebook's column, by name, where it is not blank."""
        with (self.out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
            cells = {row["Student"]: row["Naive Bayes (501)"] for row in csv.DictReader(file)}
        return {
            name: cell for name, cell in cells.items() if "," in name and cell not in ("", "EX")
        }

    def page(self, name):
        return (self.out / name).read_text("utf-8")

    def files(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}

    def unpack_older_folder(self):
        """What the last release wrote for four students, with overrides and a gradebook."""
        write(self.home, unpacked("graded_in_format_1.tar.xz"))
        (self.home / "graded").rename(self.out)


def unpacked(name):
    with tarfile.open(ROOT / "tests/classroom/data" / name) as archive:
        return {item.name: archive.extractfile(item).read() for item in archive if item.isfile()}
