import re
import subprocess
from contextlib import contextmanager

from made_up_class import GRADEBOOK, MadeUpClass, work
from support import BAYESLAB, bayeslab

HOSTILE = "</script><img src=x onerror=alert(1)>"


@contextmanager
def desk(folder):
    """Ends with a kill, which gives the desk no time to save anything."""
    command = [*BAYESLAB, "review", folder, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1\S+", server.stdout.readline())[0]
        finally:
            server.kill()


def keys(page, text):
    """As fast as a browser takes them, without waiting for one page before the next key."""
    page.keyboard.type(text)
    page.wait_for_selector("body:not([aria-busy])")


def test_two_markers_at_once_by_keyboard(tmp_path, page):
    course, trouble = MadeUpClass(tmp_path), []
    course.hand_in(
        {
            "abaraada_1001_7001_hw.py": work(rf"$\frac{{a}}{{b}}$ {HOSTILE}"),
            "brandtbo_1002_7002_hw.py": work("Second."),
            "castrocam_1003_7003_hw.py": work("Third.", f"x = 1\ny = 2  # {HOSTILE}"),
        }
    )
    course.grade(GRADEBOOK)

    def marker(address, name):
        tab = page.context.browser.new_page()
        for event in ("dialog", "pageerror"):
            tab.on(event, lambda what: trouble.append(what))
        tab.on("request", lambda sent: sent.url.startswith(address[:17]) or trouble.append(sent))
        tab.goto(address)
        tab.fill("[name=name]", name)
        keys(tab, "\n")
        return tab

    with desk(course.out) as address:
        mo, li = marker(address, "Mo"), marker(address, "Li")
        keys(mo, "1")
        keys(li, "1")
        assert mo.locator("#answer mfrac").count() and HOSTILE in mo.inner_text("#answer")
        assert "Second." in li.inner_text("#answer")  # not the one that Mo has open
        keys(li, "k")
        keys(mo, "123cWell put.\nnf")
        keys(li, "4")  # on a page from before Mo's ticks
        assert "These differ" in li.inner_text(".conflict")
        li.click("text=Keep Mo's")
        keys(li, "")
        assert li.inner_text("#mark") == "5/6"

        keys(li, "ncTyped, but not sent")
        li.click("label.tick")
        keys(li, "")
        assert li.input_value("#comment") == "Typed, but not sent"
        keys(li, "a/castro\n")
        keys(li, "l")
        li.keyboard.press("ArrowDown")
        keys(li, f"\n{HOSTILE}\n")
        keys(li, "p-10\n")
        keys(li, "u")
    keys(li, "p-20\n")
    assert "Not saved" in li.inner_text("#notice") and li.input_value("#points") == "-20"

    with desk(course.out) as address:
        mo = marker(address, "Mo")
        assert "Nothing needs you" in mo.inner_text("h1")
        keys(mo, "wy")
    assert list(course.scores().values()) == ["105/106", "106/106", "102/106"] and not trouble
    mo.goto((course.out / "feedback/castrocam_1003.html").as_uri())
    assert mo.inner_text("[data-line='2'] + aside") == HOSTILE
    assert "Typed, but not sent" in mo.inner_text("main")


def test_a_folder_that_is_not_a_graded_one(tmp_path):
    assert "not a folder that grade-class wrote" in bayeslab("review", tmp_path, status=2).stderr
