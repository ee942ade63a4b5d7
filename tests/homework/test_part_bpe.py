"""The bpe part: its chapter's figures, and its solution against an oracle that works on text."""

import re
import runpy
from collections import Counter
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.engine.kit import Kit
from support import ROOT

CHAPTER = read_chapter(Kit.open(ROOT, "bpe"), "bpe")
PROSE = " ".join(CHAPTER.split())
bpe = SimpleNamespace(**runpy.run_path(str(ROOT / "solution" / "bpe.py")))

words = st.text("abw/\\A", min_size=1, max_size=8)
texts = st.dictionaries(words, st.integers(1, 4), max_size=6)


def stated(pattern):
    match = re.search(pattern, PROSE)
    assert match, f"the chapter no longer says {pattern!r}"
    return match.groups()


def oracle(text, limit):
    """The merges and the final symbols, from a string with a line for each running word."""
    lines = "\n".join(" ".join([*word, "</w>"]) for word in Counter(text).elements())
    merges = []
    while len(merges) < limit and (found := re.findall(r"(?<!\S)(?=(\S+) (\S+))", lines)):
        merges.append(max(sorted(found), key=found.count))
        pattern = rf"(?<!\S)({re.escape(merges[-1][0])}) ({re.escape(merges[-1][1])})(?!\S)"
        lines = re.sub(pattern, r"\1\2", lines)
    return merges, lines.split()


@given(texts, st.integers(0, 30))
def test_learning_and_encoding_match_the_oracle(text, limit):
    merges, symbols = oracle(text, limit)
    assert bpe.bpe_learn(text, limit) == merges
    assert bpe.bpe_encode(list(Counter(text).elements()), merges) == symbols


@given(texts, st.lists(words | st.just("<好>"), max_size=5))
def test_decoding_undoes_encoding(text, tokens):
    assert bpe.bpe_decode(bpe.bpe_encode(tokens, bpe.bpe_learn(text, 10))) == tokens


def test_step_by_step_table():
    (word,) = stated(r"just the word `(\w+)`")
    rows = re.findall(r"^\| (\d) \| `(.*?)` \| (.*?) \| (\d) \|$", CHAPTER, re.M)
    assert len(rows) == 3
    for done, symbols, leaders, count in rows:
        pieces = bpe.bpe_encode([word], bpe.bpe_learn({word: 1}, int(done)))
        counts = bpe.pair_counts({tuple(pieces): 1})
        top = [f"`{a} {b}`" for (a, b), n in sorted(counts.items()) if n == int(count)]
        assert " ".join(pieces) == symbols
        assert max(counts.values()) == int(count)
        assert leaders == ("all" if len(top) == len(counts) else ", ".join(top))


def test_vocabulary_and_short_names():
    (word,) = stated(r"just the word `(\w+)`")
    merges = bpe.bpe_learn({word: 1}, 2)
    vocabulary = [*sorted(set(word)), bpe.END, *map("".join, merges)]
    assert stated(r"vocabulary is now `(.*?)`") == (" ".join(vocabulary),)
    first, second, reading = stated(r"A for `(\w+)` and B for `(\w+)`, the word reads `(.*?)`")
    names = {first: "A", second: "B"}
    assert [names.get(s, s) for s in bpe.bpe_encode([word], merges)[:-1]] == reading.split()


def test_small_examples():
    pair, before, after = map(str.split, stated(r"merging `(.*?)` turns `(.*?)` into `(.*?)`"))
    assert list(bpe.merge_pair(tuple(before), tuple(pair))) == after
    *merges, word, pieces = stated(r'merges `(.*?)` and then `(.*?)`, .*?"(\w+)" becomes `(.*?)`')
    assert bpe.bpe_encode([word], [tuple(merge.split()) for merge in merges]) == pieces.split()


def test_numeric_answers():
    characters, merges = stated(r"with (\d+) different characters.*? learn (\d+) merges")
    alphabet = "".join(chr(0x4E00 + i) for i in range(int(characters)))
    assert bpe.bpe_vocabulary_size == len(set(bpe.spell(alphabet))) + int(merges)
    text = {word: int(n) for word, n in re.findall(r'"(\w+)" (\d+) times', PROSE)}
    assert bpe.bpe_text_length == len(oracle(text, 1)[1])


def test_prose_has_the_cells_settings():
    (merges,) = stated(r"We learn (\d+) merges from the commonest")
    assert stated(r"most_common\(\d+\)\), (\d+)\)") == stated(r"and (\d+) merges are") == (merges,)
    taught, tested = stated(r"train on about ([\d,]+) of each.*? about (\d+) others")
    drawn, cut = map(int, stated(r"sample\(listed, (\d+)\).*?drawn\[:(\d+)\]"))
    assert (int(taught.replace(",", "")), int(tested)) == (cut, drawn - cut)
