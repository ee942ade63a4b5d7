import html
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from bayeslab.reports.markup import answer_html, coloured_lines, handout_html
from made_up_class import GRADEBOOK, MadeUpClass, work

HOSTILE = "<img src=x onerror=alert(1)>"


@given(st.text("ab \n#'\"\\<&{}f(1", min_size=1))
def test_colouring_changes_no_line(source):
    lines = [html.unescape(re.sub("<[^>]*>", "", line)) for line in coloured_lines(source)]
    assert lines == source.rstrip("\n").split("\n")


def test_broken_code_is_coloured_too():
    lines = coloured_lines('def f(x:\n    """If\n    so."""\n    return x.sum < len("if')
    assert '<span class="k">def</span>' in lines[0] and '<span class="sd">    so.' in lines[2]
    assert '<span class="nb">len</span>' in lines[3] and "&lt;" in lines[3]


@pytest.mark.parametrize(
    "text",
    [
        HOSTILE,
        rf"$\text{{{HOSTILE}}}$",
        r"$\text{&lt;script&gt;}$ $\operatorname{<b>}$",
        r"$\href{javascript:alert(1)}{x} \style{position:fixed}{y} \color{a\" onclick=\"b}{z}$",
        "[a](javascript:alert(1)) ![b](http://example.org/c.png) <http://example.org>",
        rf"$$x$$ ({HOSTILE})",
        f"```{HOSTILE}\n{HOSTILE}\n```",
        r"$\def\a{\a\a}\a$ $" + "{" * 900 + "$",
    ],
)
def test_an_answer_adds_no_tag_or_attribute_of_its_own(text):
    for tag in BeautifulSoup(answer_html(text), "html.parser").find_all():
        assert tag.name in ("p", "span", "div", "pre", "code") or tag.name.startswith("m")
        assert not {"href", "src", "style", "onerror", "onclick", "id"} & tag.attrs.keys()


def test_formulas_are_typeset_and_other_text_is_left_as_it_is():
    for formula in (r"$\frac{a}{b}$", r"\(\frac{a}{b}\)", "so\n$$\n\\frac{a}{b}\n$$"):
        assert "<mfrac>" in answer_html(formula)
    assert answer_html("a*b*c costs $5 or $10") == "<p>a*b*c costs $5 or $10</p>\n"
    assert r"\frac{a" in answer_html(r"$\left( \frac{a$")


def test_the_pages_on_a_phone_and_in_print(tmp_path, page):
    course = MadeUpClass(tmp_path)
    code = f"x = 1 - 2  # slip {HOSTILE}{' long' * 60}"
    course.hand_in({"abaraada_1001_7001_hw.py": work(r"$\frac{a}{b}$", code, merge_pair=5)})
    course.hand_in({"dahldev_1004_7004_hw.py": work(bpe_decode=0)})
    course.grade(GRADEBOOK)
    page.set_viewport_size({"width": 360, "height": 700})
    for path in course.out.rglob("*.html"):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert not page.locator("img").count()
    page.goto((course.out / "index.html").as_uri())
    page.fill("#search", "aabara")
    page.keyboard.press("Enter")
    page.wait_for_url("**/abaraada_1001.html")
    assert page.inner_text("div.slip") == code and "the secret edit" in page.inner_text("aside")
    page.keyboard.press("j")
    page.wait_for_url("**/dahldev_1004.html")
    assert not page.locator("text=secret input").first.is_visible()
    page.emulate_media(media="print")
    assert "secret input" in page.inner_text("main")
    page.goto((course.out / "feedback/abaraada_1001.html").as_uri())
    assert page.inner_text("div.slip") == code
    assert not re.search("secret|wrong operator", page.content())


def test_a_question_keeps_its_images_and_an_answer_gets_none():
    text = '![a](data:image/svg+xml;base64,AAAA) <img src="data:image/png;base64,AAAA">'
    assert handout_html(text).count("<img") == 2 and "<img" not in answer_html(text)
