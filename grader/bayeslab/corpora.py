"""The kit's text collections, and a tokenizer for your own sentences."""

import gzip
import re
import sys
from functools import cache
from pathlib import Path

import msgspec

from bayeslab.engine.kit import default_root

OWN_CORPUS = "own.jsonl.gz"


class Document(msgspec.Struct, frozen=True):
    """One line of a packed corpus."""

    id: str
    label: str
    split: str  # train, dev or test
    text: str


def pack(documents: list[Document], level: int = 9) -> bytes:
    """The bytes of a corpus file. They carry no date, so packing again changes nothing."""
    return gzip.compress(msgspec.json.Encoder().encode_lines(documents), level, mtime=0)


def file_of(name: str, datasets: Path) -> Path:
    """An instructor's own corpus, where there is one, takes the place of the movie reviews."""
    own = datasets / OWN_CORPUS
    return own if name == "movie_reviews" and own.exists() else datasets / f"{name}.jsonl.gz"


def load(name: str) -> tuple[Document, ...]:
    """Every document of a corpus, in a fixed order."""
    sys.audit("bayeslab.corpus", name)  # graded code that looks labels up is flagged
    return _documents(file_of(name, default_root() / "datasets"))


@cache
def _documents(path: Path) -> tuple[Document, ...]:
    return tuple(msgspec.json.Decoder(Document).decode_lines(gzip.decompress(path.read_bytes())))


@cache
def _tokens(path: Path) -> list[tuple[str, ...]]:
    # One string object per word type takes a tenth of the memory of one per token.
    return [tuple(map(sys.intern, document.text.split())) for document in _documents(path)]


def tokenized(name: str, split: str = "all") -> tuple[list[list[str]], list[str]]:
    """The documents of a split ("train", "dev", "test" or "all") as tokens, and their labels."""
    if split not in ("train", "dev", "test", "all"):
        raise ValueError(f"split must be 'train', 'dev', 'test' or 'all', not {split!r}")
    pairs = zip(load(name), _tokens(file_of(name, default_root() / "datasets")), strict=True)
    chosen = [(document, tokens) for document, tokens in pairs if split in (document.split, "all")]
    return [list(tokens) for _, tokens in chosen], [document.label for document, _ in chosen]


def movie_reviews(split: str = "all") -> tuple[list[list[str]], list[str]]:
    """Pang and Lee's reviews, labelled "neg" or "pos": 1,600 train, 200 dev and 200 test."""
    return tokenized("movie_reviews", split)


def tokenize(text: str) -> list[str]:
    """Split text as the reviews are split: lower case, punctuation apart, contractions whole.

    >>> tokenize("I didn't love it. Dull, over-long!")
    ['i', "didn't", 'love', 'it', '.', 'dull', ',', 'over-long', '!']
    """
    return re.findall(r"\w+(?:['-]\w+)*|\S", text.lower().replace("’", "'"))
