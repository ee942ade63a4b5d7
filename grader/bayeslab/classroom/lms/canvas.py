"""Canvas.

    veldmira_LATE_4821_99310_hw.py              name, user id, upload id, file
    LATE_anon_x7Qp_99310_hw.py                  graded anonymously
    veld_mira4821_question_555_99310_hw.py      an answer to a classic quiz

Read against github.com/instructure/canvas-lms: lib/content_zipper.rb, lib/gradebook_exporter.rb,
lib/gradebook_importer.rb, app/models/late_policy.rb, Quizzes::QuizSubmissionZipper, and the
assignment's infer_comment_context_from_filename.
"""

import re
from collections.abc import Collection, Sequence

from bayeslab.classroom.lms.attachments import feedback_as, preference, suffix_of
from bayeslab.classroom.lms.base import Column, Contents, Lms
from bayeslab.classroom.lms.hand_in import Download, HandIn, PathFacts
from bayeslab.classroom.lms.roster import Candidates, Roster
from bayeslab.tables import Row, Table, simplified

_ANONYMOUS = re.compile(r"(LATE_)?anon_(\w+?)_(\d+)_(.+)")
_NAME = re.compile(r"[^/ .]*?(?=(_LATE)?_\d+_(\d+_|(text|link)\.html$))", re.I)
_AFTER_NAME = re.compile(r"(_LATE)?_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))", re.I)
_QUIZ = re.compile(r"([-\w]*?)(\d+)_question_\d+_(\d+)_(.+)")
_ASSIGNMENT = re.compile(r"(.+) \((\d+)\)", re.S)
_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)")  # an import passes over these
_ABOUT_THE_STUDENT = ("student", "lastname", "firstname", "id", "rootaccount", "section")


class Canvas(Lms):
    name = "canvas"
    id_headings = ("sisuserid", "sisloginid", "integrationid", "email")
    own_id_heading = "id"
    ids_are_private = True
    blank_erases = True
    how_to_get_points = "Use the export as it came, with its row Points Possible"

    def label(self, path: str, known_ids: Collection[str]) -> PathFacts | None:
        if match := _ANONYMOUS.fullmatch(path):
            late, user, upload, file = match.groups()
            route = path[: match.start(4)]
            return PathFacts("anon", user, file, late=bool(late), version=int(upload), route=route)
        readings = _readings(path)
        if any(r.name.endswith("_question") for r in readings) and (quiz := _QUIZ.fullmatch(path)):
            return PathFacts(quiz[1], quiz[2], quiz[4], version=int(quiz[3]))
        return max(readings, key=lambda r: (r.id in known_ids, len(r.id) > 2), default=None)

    def owner(self, label: PathFacts) -> tuple[str, str]:
        return label.id, label.name  # the pattern is loose enough to fit a stray file

    def could_have_made(self, labels: list[PathFacts]) -> bool:
        """hw_2026_09_ana.py fits too, but no upload has two files, and no id has two names."""
        uploads, names = {label.version for label in labels}, {label.name for label in labels}
        if len({label.id for label in labels}) > 1:
            return True
        return len(names) == 1 and (len(uploads) > 1 or len(labels) <= 2)

    def complete(self, download: Download, contents: Contents) -> None:
        """Feedback takes the name of one of the student's uploads, so choose one that suits it."""
        for work, own in zip(download.works, contents.files, strict=True):
            if uploads := [label for label, _ in own if label.route]:
                best = min(uploads, key=lambda label: (preference(label.file), -label.version))
                work.route, work.upload = best.route, best.file

    def find_in_own_gradebook(self, work: HandIn, roster: Roster) -> Candidates:
        if work.route:
            return super().find_in_own_gradebook(work, roster)
        # In a quiz nothing parts the name from the id: "lab21001" may be Lab 2, with the id 1001.
        digits = work.ids[0]
        spelt_so = [
            person
            for start in range(len(digits))
            for person in roster.with_own_id(digits[start:])
            if _in_a_quiz(person.name) + person.own_id == work.name + digits
        ]
        return Candidates(spelt_so or roster.with_own_id(digits))

    def columns(self, table: Table) -> list[Column] | None:
        headings = [_ASSIGNMENT.fullmatch(heading) for heading in table.header.cells]
        if not any(headings) or table.column("id") is None:
            return None
        maxima = (row for row in table.rows if "pointspossible" in map(simplified, row.cells))
        points = next(maxima, Row(0, [], []))
        return [
            Column(place, heading[1], points.cell(place), heading[2])
            for place, heading in enumerate(headings)
            if heading and not _TOTAL.search(heading[0]) and "read only" not in points.cell(place)
        ]

    def is_excused(self, cell: str) -> bool:
        return super().is_excused(cell) or cell == "N/A"  # not assigned to this student

    def is_automatic(self, found: float, ours: Sequence[float], late: bool, points: float) -> bool:
        """The zero for missing work stays when the work arrives, and late work is marked down."""
        if not ours:
            return late and found == 0
        return late and any(_is_deducted(found, entered, points) for entered in ours)

    def other_marks(self, table: Table, column: Column) -> set[int]:
        """Other assignments, and also the teacher's notes and the overrides of final grades."""
        return {
            place
            for place, heading in enumerate(table.header.cells)
            if place != column.place
            and simplified(heading) not in (*_ABOUT_THE_STUDENT, *self.id_headings)
            and not _TOTAL.search(heading)
        }

    def feedback_file(self, work: HandIn, page: str, text: str) -> tuple[str, bytes]:
        """The student gets it under the name of their own upload, so it must be of that type."""
        path = f"{work.route}feedback{suffix_of(work.upload)}"
        return path, feedback_as(work.upload, page, text)


def _readings(path: str) -> list[PathFacts]:
    """A name can end in numbers and a file's can start with them, so there may be several."""
    name = _NAME.match(path)
    readings, name_end = [], name.end() if name else len(path)
    while match := _AFTER_NAME.fullmatch(path, name_end):
        late, user, upload, file, page = match.groups()
        # Canvas takes a re-upload's first two numbers for the ids: "team_7" must become "teamx7".
        no_numbers = re.sub(r"(^|_)(?=\d+(_|$))", "x", path[:name_end])
        route = no_numbers + path[name_end : match.start(4)] if file else ""
        label = PathFacts(path[:name_end], user, file or page, late=bool(late), route=route)
        readings.append(label._replace(version=int(upload or 0)))
        name_end = len(path) if late else match.end(2)
    return readings


def _in_a_quiz(name: str) -> str:
    return re.sub(r"[^-\w]", "", name.replace(" ", "_"), flags=re.ASCII).lower()


def _is_deducted(found: float, entered: float, points: float) -> bool:
    """Whether the late policy turned `entered` into `found`. No export tells the policy.

    It takes a whole percentage of the column's points. But so does a person who changes 17.80 of 20
    to 15, or to 0. So a round figure counts only if it is a multiple of 5% away, as the usual
    policies are, and zero only if at most half of the points were there to be lost.
    """
    if found == 0:
        return entered <= points / 2
    percent = round(100 * (entered - found) / points)
    fits = percent > 0 and abs(entered - points * percent / 100 - found) < 0.0051
    return fits and (percent % 5 == 0 or found % 0.5 != 0)
