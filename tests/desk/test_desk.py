"""The desk through its web interface, in process."""

import io
import re
import shutil

import pytest
from bs4 import BeautifulSoup

from bayeslab.classroom.folder import GradedFolder
from bayeslab.desk.server import Access, create_app
from bayeslab.desk.workspace import Workspace
from bayeslab.engine.errors import UsageError
from bayeslab.migrations import graded_folder
from made_up_class import ESSAY, GRADEBOOK, MadeUpClass, work
from support import edit

ADA, BO, DEV = "abaraada_1001", "brandtbo_1002", "dahldev_1004"
BUG = "def merge_pair(symbols, pair):\n    return symbols[1:]  # off by one"


class Marker:
    def __init__(self, folder, name="Mo", kit=None, **preferences):
        self.access = Access("127.0.0.1")
        self.client = create_app(Workspace(folder, kit), self.access).test_client()
        self.client.get(f"/?token={self.access.token}")
        self.post("/marker", name=name, **preferences)

    def post(self, path, status=200, **fields):
        response = self.client.post(path, data=fields, headers={"Origin": "http://localhost"})
        assert response.status_code == status, response.text
        return response.text

    def page(self, path):
        response = self.client.get(path, follow_redirects=True)
        assert response.status_code == 200, response.text
        return BeautifulSoup(response.text, "html.parser").select_one("#page")

    def text(self, path, selector="main"):
        return " ".join(self.page(path).select_one(selector).text.split())

    def grade(self, key):
        return self.text(f"/student/{key}", ".big")

    def submit(self, path, selector, **typed):
        """Send a form of a page, with what it holds."""
        form = self.page(path).select_one(selector)
        fields = {}
        for field in form.select("input[type=hidden], input[checked]"):
            fields.setdefault(field["name"], []).append(field["value"])
        return self.post(form["action"], **fields | typed)


@pytest.fixture
def course(tmp_path):
    course = MadeUpClass(tmp_path)
    course.hand_in(
        {
            f"{ADA}_7001_hw.py": work("Ada's answer."),
            f"{BO}_7002_hw.py": work("Bo's answer.", BUG, merge_pair=8),
            f"{DEV}_7004_hw.py": work("", BUG, merge_pair=4),
            "enoeli_1005_7005_hw.py": "# breaks the grader",
        }
    )
    course.grade(GRADEBOOK)
    return course


@pytest.fixture
def mo(course):
    return Marker(course.out)


def test_the_button_writes_what_grade_class_would(course, mo):
    mo.post("/tick", student=ADA, question=ESSAY, tick=["shared", "merges_help"])
    mo.post("/decide", student=BO, question=ESSAY, points="1,5", comment="Thin.")
    mo.post("/comment-on-line", student=BO, file="hw.py", line=2, comment="Why from 1?")
    mo.post("/decide", student="Katz,_Kit_1011", points="53")
    before = shutil.copytree(course.out, course.home / "before")
    mo.post("/write")
    written = course.files()
    assert course.entered()["Abara, Ada"] == "19.43" and course.entered()["Katz, Kit"] == "10.00"
    assert mo.client.get("/download/gradebook.csv").data == written[course.out / "gradebook.csv"]
    shutil.rmtree(course.out)
    before.rename(course.out)
    course.grade(GRADEBOOK)
    assert course.files() == written


def test_the_button_stops_at_a_hand_edit_and_at_a_changed_kit(course, mo):
    edit(course.out / "grades.csv", "Ada", "Ida")
    assert "grades.csv would be overwritten" in mo.post("/write", 400)
    course.configure_task("merge_pair", points=30)
    assert "Run grade-class" in mo.post("/write", 400)


def test_the_queue_shrinks_and_undo_brings_things_back(mo):
    assert "4 things need" in mo.text("/")
    assert re.search(
        "What do more merges change.* dread", mo.text(f"/question/{ESSAY}").replace('"', "")
    )
    mo.submit("/next", "[action='/seen']")
    mo.submit(f"/question/{ESSAY}", "#ticks", tick="shared")
    assert "Bo's answer" in mo.text(f"/question/{ESSAY}") and "2 things need" in mo.text("/")
    assert "Undone: Abara, Ada" in mo.post("/undo")
    mo.submit("/decisions", "form:has(button):-soup-contains('looked into')")
    assert "4 things need" in mo.text("/") and "nothing to undo" in mo.post("/undo", 400)


def test_an_items_new_value_reaches_every_mark(course, mo):
    for key in (ADA, BO):
        mo.post("/tick", student=key, question=ESSAY, tick="shared")
    mo.post("/rubric", question=ESSAY, item="shared", points="3", text="Shares.")
    assert (mo.grade(ADA), mo.grade(BO)) == ("103/106", "91/106")
    Marker(course.out, "Li").post("/rubric", question=ESSAY, item="shared", points="1", text="No.")
    assert "not final" in mo.text(f"/student/{ADA}")
    assert "Keep Li's" in mo.text(f"/question/{ESSAY}/{ADA}")
    course.configure_task(ESSAY, rubric={"shared": {"points": 4, "text": "Shares."}})
    assert mo.grade(ADA) == "104/106"
    assert "the kit's new value replaces the desk's" in course.grade()


def test_markers_who_work_apart_exchange_files_and_see_conflicts(course, mo):
    elsewhere = shutil.copytree(course.out, course.home / "laptop")
    li = Marker(elsewhere, "Li")
    for marker, points in ((mo, 2), (li, 5)):
        marker.post("/decide", student=ADA, question=ESSAY, points=points)
        marker.post("/decide", student=BO, question=ESSAY, points=3)
    shutil.copy(elsewhere / "decisions/Li.jsonl", course.out / "decisions")
    assert "Li and Mo differ" in mo.text("/")
    assert "decisions are settled: Abara, Ada" in course.grade(GRADEBOOK)
    assert "Abara, Ada" not in course.entered() and course.scores()["brandtbo"] == "91/106"
    mo.submit(f"/question/{ESSAY}/{ADA}", "#ticks", tick="merges_help")  # still only Mo's own
    assert "Li and Mo differ" in mo.text("/")
    mo.submit(f"/student/{ADA}", ".conflict form:-soup-contains('Keep Li')")
    assert mo.grade(ADA) == "105/106"


def test_the_desk_and_the_overrides_are_one_record(course, mo):
    course.override("Dev Dahl,merge_pair,10,")
    assert mo.grade(DEV) == "90/106"
    mo.submit(f"/student/{DEV}", "[action='/decide']", question="merge_pair", points="12")
    assert "replaced at the desk: Dahl, Dev (merge_pair)" in course.grade()
    course.override("Dev Dahl,merge_pair,11,")
    assert "Mo and overrides.csv differ" in mo.text("/")
    course.override("Nobody,,1,")
    assert "line 2" in mo.client.get("/").text


def test_one_action_gives_a_group_credit_that_follows_a_regrade(course, mo):
    group = mo.page("/groups").select_one("a.item")
    assert list(group.stripped_strings) == ["2", "Off by one", "merge_pair"]
    assert "return symbols[1:]" in mo.text(group["href"])
    said = mo.post("/decide", 400, student=[BO, DEV], question="merge_pair", points="6")
    assert "Brandt, Bo earned 8" in said
    for _ in range(2):
        mo.submit(group["href"], "[action='/decide']", points="+5", comment="Nearly.")
    assert (mo.grade(BO), mo.grade(DEV)) == ("93/100", "89/106")
    course.hand_in({f"{DEV}_7005_hw.py": work(merge_pair=18)})
    course.grade()
    assert mo.grade(DEV) == "100/106" and course.page(f"feedback/{DEV}.html").count("Nearly") == 1


def test_adjustments_extensions_partners_and_added_work(course, mo):
    for points in ("-50%", "+3"):
        mo.submit(f"/student/{DEV}", "[action='/decide']", points=points)
    mo.post("/partner", student="Han,_Hye_1008", partner="Dev Dahl")
    mo.post("/extend", student=DEV, due="2027-03-09")
    assert mo.grade(DEV) == mo.grade("Han,_Hye_1008") == "45/106"
    assert "extension to 2027-03-09 23:59" in mo.text("/decisions")
    for status in (200, 400):
        upload = io.BytesIO(work().encode()), "../../hw.py"
        mo.post("/add-work", status, student="Katz,_Kit_1011", work=upload)
    assert "wait for grade-class: 1" in mo.text("/write")
    course.grade(GRADEBOOK)
    assert course.entered()["Katz, Kit"] == "18.87" and course.entered()["Han, Hye"] == "8.49"


def test_decisions_follow_a_resubmission_a_new_name_and_a_task_that_is_off(course, mo):
    mo.post("/comment-on-line", student=DEV, file="hw.py", line=2, comment="Why from 1?")
    mo.post("/decide", student=DEV, question="bpe_decode", points="3")
    mo.post("/decide", student=BO, points="95")
    (course.home / f"class/{DEV}_7004_hw.py").unlink()
    course.hand_in({"doedev_1004_7009_hw.py": work("", f"\n\n{BUG}")})
    course.configure(off=["bpe_decode"])
    said = course.grade(GRADEBOOK)
    assert "the task is off: Dahl, Dev (bpe_decode)" in said and "settled: Brandt, Bo" in said
    assert "Mo gave 95 out of 100 for bpe, which is now 90" in mo.text("/")
    page = BeautifulSoup(course.page("feedback/doedev_1004.html"), "html.parser")
    assert page.select_one("[data-line='4'] + aside").text == "Why from 1?"


def test_shares_cover_the_class_once_and_names_can_be_hidden(course):
    shares = [Marker(course.out, share=f"{n}of2", hide="on") for n in (1, 2)]
    counts = [re.search(r"of (\d+) marked", marker.text("/"))[1] for marker in shares]
    assert sum(map(int, counts)) == 3
    marker, seen, pending = Marker(course.out, hide="on"), set(), ["/"]
    marker.post("/write")
    while pending:
        seen.add(path := pending.pop())
        page = marker.page(path)
        assert not re.search("(?i)abara|brandt|dahl|katz", str(page)), path
        links = {link["href"] for link in page.select("a[href^='/']:not([download])")}
        pending += links - seen - set(pending)
    assert len(seen) > 20


def test_a_cut_off_line_is_dropped_and_a_damaged_one_is_named(course, mo):
    mo.post("/decide", student=ADA, question=ESSAY, points="2")
    path = course.out / "decisions/Mo.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b'{"id":"1')
    mo.post("/decide", student=BO, question=ESSAY, points="3")
    assert (mo.grade(ADA), mo.grade(BO)) == ("102/106", "91/106")
    path.write_bytes(b"<<<<<<< HEAD\n" + path.read_bytes())
    with pytest.raises(UsageError, match=r"Mo\.jsonl, line 1"):
        course.grade()


def test_a_lone_decision_survives_an_editor_that_adds_a_bom_and_drops_the_line_end(course, mo):
    mo.post("/decide", student=ADA, question=ESSAY, points="2")
    path = course.out / "decisions/Mo.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().strip())
    mo.post("/decide", student=BO, question=ESSAY, points="3")
    assert (mo.grade(ADA), mo.grade(BO)) == ("102/106", "91/106")


@pytest.mark.parametrize("points", ["7", "nan", "1e9", "+2", "much"])
def test_a_mark_that_cannot_be_is_not_saved(course, mo, points):
    assert "Not saved" in mo.post("/decide", 400, student=ADA, question=ESSAY, points=points)
    assert not (course.out / "decisions").exists()


def test_only_our_own_pages_with_the_token_are_answered(course, mo):
    stranger = mo.client.application.test_client()
    assert {stranger.get(path).status_code for path in ("/", "/?token=é", "/class")} == {403}
    launch = f"/?token={mo.access.launch_token}"
    assert stranger.get(launch).status_code == 302
    assert mo.client.application.test_client().get(launch).status_code == 403
    for headers in ({"Origin": "http://localhost:81"}, {"Origin": "null"}, {}):
        assert mo.client.post("/write", headers=headers).status_code == 403
    rebound = stranger.get(f"/?token={mo.access.token}", headers={"Host": "example.org"})
    assert rebound.status_code == 403
    for path in ("/download/..%2Fexport.csv", "/download/overrides.csv", "/student/..%2Fx"):
        assert mo.client.get(path).status_code == 404


def test_a_folder_from_the_last_release_can_be_marked_at_once(tmp_path):
    course = MadeUpClass(tmp_path)
    course.unpack_older_folder()
    graded_folder.for_the_desk(GradedFolder(course.out))
    mo = Marker(course.out, kit=tmp_path / "kit")
    assert (mo.grade(ADA), mo.grade("enoeli_1005")) == ("105/106", "90/106")
    mo.submit(f"/question/{ESSAY}/{ADA}", "#ticks", tick="shared")
    assert "Run grade-class" in mo.post("/write", 400)
    course.grade(GRADEBOOK)
    assert course.scores()["abaraada"] == "102/106" and course.scores()["enoeli"] == "90/106"
