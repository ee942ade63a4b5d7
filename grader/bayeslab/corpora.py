"""The kit's text collections, and a tokenizer for your own sentences."""

import gzip
import sys
from functools import cache
from pathlib import Path

import msgspec

from bayeslab.engine.kit import default_root

OWN_CORPUS = "own.jsonl.gz"

folder: Path = default_root() / "datasets"


class Document(msgspec.Struct, frozen=True):
    """One line of a packed corpus."""

    id: str
    label: str
    split: str  # train, dev or test
    text: str


def pack(documents: list[Document]) -> bytes:
    """The bytes of a corpus file. They carry no date, so packing again changes nothing."""
    return gzip.compress(msgspec.json.Encoder().encode_lines(documents), mtime=0)


def file_of(name: str, datasets: Path) -> Path:
    """An instructor's own corpus, where there is one, takes the place of the movie reviews."""
    own = datasets / OWN_CORPUS
    return own if name == "movie_reviews" and own.exists() else datasets / f"{name}.jsonl.gz"


@cache
def load(name: str) -> tuple[Document, ...]:
    """Every document of a corpus, in a fixed order."""
    packed = gzip.decompress(file_of(name, folder).read_bytes())
    return tuple(msgspec.json.Decoder(Document).decode_lines(packed))


@cache
def _tokens(name: str) -> list[tuple[str, ...]]:
    # One string object per word type takes a tenth of the memory of one per token.
    return [tuple(map(sys.intern, document.text.split())) for document in load(name)]


def tokenized(name: str, split: str = "all") -> tuple[list[list[str]], list[str]]:
    """The documents of a split ("train", "dev", "test" or "all") as tokens, and their labels."""
    if split not in ("train", "dev", "test", "all"):
        raise ValueError(f"split must be 'train', 'dev', 'test' or 'all', not {split!r}")
    chosen = [i for i, document in enumerate(load(name)) if split in (document.split, "all")]
    return [list(_tokens(name)[i]) for i in chosen], [load(name)[i].label for i in chosen]


def movie_reviews(split: str = "all") -> tuple[list[list[str]], list[str]]:
    """Pang and Lee's reviews, labelled "neg" or "pos": 1,600 train, 200 dev and 200 test."""
    return tokenized("movie_reviews", split)


def tokenize(text: str) -> list[str]:
    """Split text as the reviews are split: lower case, punctuation apart, contractions whole.

    >>> tokenize("I didn't love it. Dull, over-long!")
    ['i', "didn't", 'love', 'it', '.', 'dull', ',', 'over-long', '!']
    """
    from nltk.tokenize import regexp_tokenize  # slow to import, and grading seldom needs it

    return list(regexp_tokenize(text.lower().replace("’", "'"), r"\w+(?:['-]\w+)*|\S"))
