"""Reading an instructor's own labelled texts, to take the place of the movie reviews."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bayeslab.corpora import Document, tokenize
from bayeslab.engine.errors import UsageError
from bayeslab.engine.reading.files import folder_entries
from bayeslab.engine.text import decode
from bayeslab.tables import Row, read_table, simplified

FEWEST_PER_LABEL = 10
MOST_LABELS = 50
MOST_TOKENS = 3_000_000  # twice the movie reviews; past it, typical code nears the time limit
_LABEL = ("label", "class", "category", "sentiment", "target")
_TEXT = ("text", "document", "review", "sentence", "message", "tweet", "content", "body")
_SPLITS = ("train", "dev", "val", "valid", "validation", "test")  # as in train/LABEL/1.txt


def read_corpus(path: Path) -> list[Document]:
    """Tokenized like the reviews, and split 8:1:1 within each label."""
    texts: dict[str, list[str]] = defaultdict(list)
    tokens = 0
    for label, text in _in_folders(path) if path.is_dir() else _in_file(path):
        label, text = (unicodedata.normalize("NFC", part) for part in (label.lower(), text))
        words = tokenize(text)
        if (tokens := tokens + len(words)) > MOST_TOKENS:
            raise UsageError(f"{path} has more than the limit of {MOST_TOKENS:,} tokens")
        if words:
            texts[label].append(" ".join(words))
    if not 2 <= len(texts) <= MOST_LABELS:
        raise UsageError(
            f"{path} has {len(texts)} labels, not 2 to {MOST_LABELS}. Give a folder per label, "
            "a table with the headings label and text, or lines of `label text`"
        )
    documents = []
    for label, own in sorted(texts.items()):
        if len(own) < FEWEST_PER_LABEL:
            raise UsageError(
                f"{path}: `{label}` has {len(own)} texts, under {FEWEST_PER_LABEL}"
                + ". If it is a heading, call the columns label and text" * (len(own) == 1)
            )
        # By hash, so that the order of the file decides nothing.
        for i, text in enumerate(sorted(own, key=lambda t: hashlib.sha256(t.encode()).digest())):
            split = {8: "dev", 9: "test"}.get(i % 10, "train")
            documents.append(Document(f"{label}/{i}", label, split, text))
    return documents


def _in_folders(path: Path) -> Iterator[tuple[str, str]]:
    for entry in folder_entries(path):
        if entry.regular and "/" in entry.path and not entry.path.endswith((".db", ".ini")):
            with entry.open() as file:
                text = decode(file.read())
            if "\0" in text or text.startswith("%PDF"):
                raise UsageError(f"{path / entry.path} is not plain text")
            top, *below, _ = entry.path.split("/")
            yield below[0] if below and top.lower() in _SPLITS else top, text


def _in_file(path: Path) -> Iterator[tuple[str, str]]:
    def is_header(row: Row, below: list[Row]) -> bool:
        headings = set(map(simplified, row.cells))
        return bool(headings.intersection(_LABEL) and headings.intersection(_TEXT))

    if table := read_table(path, is_header):
        label, text = table.column(*_LABEL), table.column(*_TEXT)
        labels = {row.cell(label) for row in table.rows}
        for row in table.rows:
            lines = (line.split(table.separator) for line in row.cell(text).splitlines())
            if "\n" in row.cell(text) and any(
                len(cells) == len(table.header.cells) and cells[label or 0] in labels
                for cells in lines
            ):
                raise UsageError(f"{path}, line {row.line}: a quotation mark swallows other rows")
            if any(row.cells[len(table.header.cells) :]):
                raise UsageError(
                    f"{path}, line {row.line}: more cells than headings: quote the text"
                )
            if not row.cell(label):
                raise UsageError(f"{path}, line {row.line}: the label is missing")
            yield row.cell(label), row.cell(text)
        return
    for line in re.split(r"[\r\n]+", decode(path.read_bytes())):
        if match := re.match(r'\s*"?(?:__label__)?([^\t]+(?=\t)|[^\s,;"]+)"?[\s,;]*(.*)', line):
            quoted = re.fullmatch(r'"(.*)"\s*', match[2])
            yield match[1].strip('" '), quoted[1].replace('""', '"') if quoted else match[2]
