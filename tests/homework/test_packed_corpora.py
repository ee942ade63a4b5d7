"""The files in datasets/, and the script that packs them."""

import hashlib
import re
import runpy
from collections import Counter
from pathlib import Path

import pytest

from bayeslab.corpora import load

DATASETS = Path(__file__).parents[2] / "datasets"
PACK = runpy.run_path(str(DATASETS / "pack.py"))
NAMES = [read.__name__ for read in PACK["CORPORA"]]


def test_every_corpus_has_a_checksum_and_a_credit():
    files = {path.name: path.read_bytes() for path in DATASETS.glob("*.gz")}
    sums = [f"{hashlib.sha256(data).hexdigest()}  {name}" for name, data in files.items()]
    assert sorted(sums) == sorted((DATASETS / "SHA256SUMS").read_text("ascii").splitlines())
    assert sorted(files) == sorted(f"{name}.jsonl.gz" for name in NAMES)
    assert re.findall(r"(?m)^\| `(\w+)`", (DATASETS / "README.md").read_text("utf-8")) == NAMES
    assert sum(map(len, files.values())) < 7_000_000


@pytest.mark.parametrize(
    ("name", "labels", "size"),
    [
        ("masc_genres", 6, 314),
        ("masc_spam", 2, 176),
        ("udhr_languages", 20, 60),
        ("state_union", 8, 56),
    ],
)
def test_every_label_is_in_every_split(name, labels, size):
    documents = load(name)
    assert len({document.id for document in documents if document.text}) == size
    assert len({document.label for document in documents}) == labels
    assert len({(document.label, document.split) for document in documents}) == 3 * labels


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("To : ann.lee@example.org , hi", "To : <email> , hi"),
        ("To : ann @ example . org now", "To : <email> now"),
        ("or ann ( at ) news . example . com . Next", "or <email> . Next"),
        ("[ IMCEANOTES- + 22 ann + 40 example + 2 Eorg@HOST ]", "[ <email> ]"),
        ("call ( 202 ) 555 - 0123 .", "call <number> ."),
        ("Tel : + 44 20 7946 0123 or 555 - 0123", "Tel : <number> or <number>"),
        ("at 202.555\n.0123 , 202/555 - 0123", "at <number> , <number>"),
        ("Just call 800-555-CALL .", "Just call <number> ."),
        ("on 05/14/2001 10:02 AM , $ 1,500,000 in 1999", None),
    ],
)
def test_mask(text, masked):
    assert PACK["mask"](text) == (masked or text)


@pytest.mark.parametrize("name", ["masc_genres", "masc_spam"])
def test_no_address_or_phone_number_is_left(name):
    text = "\n".join(document.text for document in load(name))
    assert re.findall(r"@|\( ?at ?\)|IMCEANOTES|\d{7}|\b\d{3}[ ).-]{1,3}\d{4}\b", text) == []
    assert min(text.count("<email>"), text.count("<number>")) > 100


def test_masc_loses_its_tags_and_other_genres(tmp_path):
    folder = tmp_path / "masc_tagged"
    folder.mkdir()
    (folder / "categories.txt").write_text("a.txt email\nb.txt fiction\n")
    (folder / "a.txt").write_text("Ask_VB a_b_NN\n\nann@example.org_NN ._.\n")
    (document,) = PACK["masc_spam"](tmp_path)
    assert (document.label, document.text) == ("ham", "Ask a_b\n<email> .")


def test_a_missing_source_gives_no_documents(tmp_path):
    assert [list(read(tmp_path)) for read in PACK["CORPORA"][2:]] == [[]] * 4


def test_speeches_hold_no_titles_or_transcribers_notes():
    text = "\n".join(document.text for document in load("state_union"))
    assert re.findall(r"'S ADDRESS|[(\[](?:[Aa]pplause|[Ll]aughter)|WEB RESOURCES|¡", text) == []


def test_spam_and_ham_are_counted_as_the_readme_says():
    assert Counter(document.label for document in load("masc_spam")) == {"spam": 96, "ham": 80}
