"""An instructor's own corpus: reading it, and the handout that follows."""

import csv
import io
import json
import runpy
import sys

import pytest

from bayeslab import corpora
from bayeslab.authoring.corpus import own_corpus
from bayeslab.authoring.corpus.labelled_texts import read_texts
from bayeslab.authoring.corpus.own_corpus import make_corpus
from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.authoring.python_names import cells
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from support import bayeslab, edit, run, write

TEXTS = [
    (label, f'Text {i}, "on" {label}: {" ".join(document[:40])}')
    for i, document in enumerate(corpora.movie_reviews("dev")[0][:45])
    for label in [("sport", "news", "arts")[i % 3]]
]
SPLITS = {"train": TEXTS[:33], "dev": TEXTS[33:36], "test": TEXTS[36:]}


def as_table(separator, *above, rows=TEXTS):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*above, *rows])
    return text.getvalue()


def as_lines(rows, form="{} {}"):
    return "".join(form.format(*row) + "\n" for row in rows)


def read(path, **options):
    return make_corpus(read_texts(path), **options).documents


def spaces_as(filler, which=slice(None)):
    rows = list(TEXTS)
    rows[which] = [(label, text.replace(": ", f":{filler}", 1)) for label, text in rows[which]]
    return rows


FORMS = {
    "folders": {f"c/{label}/{i}.txt": text for i, (label, text) in enumerate(TEXTS)},
    "titled table": {"c": as_table(";", ["Mine"], [], ["Label", "TEXT"]).encode("utf-16")},
    "bare tsv": {"c": as_table("\t")},
    "bare csv": {"c": as_table(",")},
    "lines": {"c": as_lines(reversed(TEXTS), "{} {}\r\n")},
    "lines under headings": {"c": "label text\n" + as_lines(TEXTS)},
    "fastText": {"c": as_lines(TEXTS, "__label__{} {}")},
    "label last": {"c": as_lines(TEXTS, "{1}\t{0}")},
    "tabs in two texts": {"c": as_lines(spaces_as("\t", slice(4, 6)))},
    "tabs in all texts": {"c": as_lines(spaces_as("\t"))},
    "tabs in a tsv": {"c": "label\ttext\n" + as_lines(spaces_as("\t", slice(3)), "{}\t{}")},
    "html": {"c": as_lines(spaces_as("<br /><BR>")).replace('"', "&quot;")},
    "json": {"c.jsonl": "\n".join(json.dumps({"label": c, "text": t}) for c, t in TEXTS)},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_corpus_reads_alike(tmp_path, form):
    write(tmp_path, {"table.csv": as_table(",", ["label", "text"]), **FORMS[form]})
    documents = read(tmp_path / "table.csv")
    assert len(documents) == 45 and read(next(tmp_path.glob("c*"))) == documents


def split_of(documents):
    return {int(document.text.split()[1]): document.split for document in documents}


NUMBERED = [(split, i, *TEXTS[i]) for i, split in enumerate(s for s in SPLITS for _ in SPLITS[s])]


@pytest.mark.parametrize(
    "files",
    [
        {f"c/{split}/{label}/{i}.txt": text for split, i, label, text in NUMBERED},
        {f"c/{label}/{split}/{i}.txt": text for split, i, label, text in NUMBERED},
        {f"c/{split}.txt": as_lines(rows) for split, rows in SPLITS.items()} | {"c/README": "x"},
        {"c": as_table(",", ["split", "id", "label", "text"], rows=NUMBERED)},
    ],
    ids=["folders", "folders within labels", "files", "column"],
)
def test_a_given_split_is_kept(tmp_path, files):
    assert split_of(read(write(tmp_path, files) / "c")) == {i: split for split, i, *_ in NUMBERED}


def test_the_imdb_layout_takes_dev_from_train_alone(tmp_path):
    files = {f"{'test' if i > 35 else 'train'}/{c}/{i}_7.txt": t for i, (c, t) in enumerate(TEXTS)}
    extras = ["README", "imdb.vocab", "train/urls_pos.txt", "test/labeledBow.feat", "train/unsup/0"]
    splits = split_of(read(write(tmp_path, files | dict.fromkeys(extras, "x y"))))
    assert [i for i in range(45) if splits[i] == "test"] == list(range(36, 45))
    assert list(splits.values()).count("dev") == 3


def test_a_large_corpus_is_refused_with_a_share_that_fits(tmp_path, monkeypatch):
    monkeypatch.setattr(own_corpus, "MOST_TOKENS", 3000)
    write(tmp_path, {"c": as_lines(TEXTS * 2)})
    with pytest.raises(UsageError, match="--one-in 2"):
        read(tmp_path / "c")
    assert len(read(tmp_path / "c", one_in=2)) == 45


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"c": as_table(",", ["label", "text"], ["sprot", "oops"])}, "line 2: the label `sprot`"),
        ({"c": as_lines(TEXTS) + "\nand so it runs on"}, "line 47: the label `and`"),
        ({"c": as_table("\t") + "no tab here"}, "line 46: this line lacks"),
        ({"c": as_table(",", ["v1", "v2"])}, "If it is a heading"),
        ({"c": 'label\ttext\na\t"Yes\nb\tno\na\tquite"\nb\tx'}, "line 2: a quotation mark"),
        ({"c": "label,text\n" + "a,\nb,\n" * 20}, "every text is empty"),
        ({"c/a/1.docx": b"PK\3\4\x14\0"}, "not plain text"),
        ({"c/train": as_lines(TEXTS), "c/test": "new one\n" * 10}, "line 1: no training text"),
        ({"c.jsonl": '{"label": 0, "text": "a"}\n{"text": "b"}'}, "line 2 is not like"),
    ],
)
def test_the_fault_in_a_corpus_is_named(tmp_path, files, said):
    with pytest.raises(UsageError, match=said):
        read(next(write(tmp_path, files).glob("c*")))


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    """A kit on three labels and 45 short texts."""
    folder = tmp_path_factory.mktemp("corpus")
    write(folder, {split: as_lines(rows) for split, rows in SPLITS.items()})
    bayeslab("init", "kit", cwd=folder)
    splits = [word for split in SPLITS for word in (f"--{split}", split)]
    bayeslab(
        "corpus", *splits, "--name", "Papers", "--credit", "A. Reader", "--kit", "kit", cwd=folder
    )
    return Kit.open(folder / "kit", "all")


def test_the_handout_follows_the_corpus(kit):
    chapters = {part: read_chapter(kit, part) for part in kit.parts}
    for false in ("Pang", "movie review", "1,600", "45,671", "of 200", "of 400", "dev reviews"):
        assert not [part for part, text in chapters.items() if false in text]
    solution = runpy.run_path(str(kit.root / "solution/core.py"))
    train, test = ([(corpora.tokenize(t), c) for c, t in SPLITS[s]] for s in ("train", "test"))
    model = solution["NaiveBayesClassifier"]().fit(*map(list, zip(*train, strict=True)))
    right = sum(model.predict([tokens]) == [label] for tokens, label in test)
    for true in ('33 real texts of "Papers"', f"{right} of 9 right", "A. Reader", "`sport`"):
        assert true in chapters["core"]


def test_the_cells_run_on_it(kit, tmp_path):
    parts = ["core", "scratch", "features", "bpe", "logistic"]  # those that use the corpus
    slow = ("made_up", "directions", "lexicon_merges")  # these cells' time goes on other data
    code = [
        piece
        for part in parts
        for piece in [kit.solution(part), *cells(read_chapter(kit, part))]
        if not any(name in piece for name in slow)
    ]
    write(tmp_path, {"cells.py": "\n".join(code)})
    env = {"BAYESLAB_KIT": str(kit.root), "MPLBACKEND": "agg"}
    assert "of 12 held-out texts" in run(sys.executable, tmp_path / "cells.py", env=env).stdout


def test_every_part_grades_on_it(kit):
    said = bayeslab("grade", kit.root / "solution", "--kit", kit.root, "--parts", "all").stdout
    assert f"{kit.max_score}/{kit.max_score}" in said and "of 9 test" in said


def test_an_edited_credit_is_not_overwritten(kit):
    edit(kit.root / "datasets/own.toml", "Papers", "Papers of ours")
    done = bayeslab("corpus", kit.root.parent / "train", "--kit", kit.root, status=2)
    edit(kit.root / "datasets/own.toml", "Papers of ours", "Papers")
    assert "own.toml would be overwritten" in done.stderr
