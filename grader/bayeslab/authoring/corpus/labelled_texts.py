"""Reading labelled texts as they come: folders, tables, JSON Lines, or lines of `label text`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bayeslab.engine.errors import UsageError
from bayeslab.engine.reading.entries import is_clutter
from bayeslab.engine.reading.files import require_readable
from bayeslab.engine.text import decode
from bayeslab.tables import Row, Table, read_table, simplified

_LABEL = ("label", "class", "category", "sentiment", "target")
_TEXT = ("text", "document", "review", "sentence", "message", "tweet", "content", "body")
_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_UNLABELLED = "unsup"  # a folder of the IMDB reviews


class Text(NamedTuple):
    place: str  # such as "train.txt, line 7"
    label: str
    text: str
    split: str


def read_texts(path: Path, split: str = "train") -> list[Text]:
    """All are of `split`, unless a table's column or the names within a folder say otherwise."""
    require_readable(path)
    if not path.is_dir():
        return list(_in_file(path, split))
    children = [child for child in sorted(path.iterdir()) if not is_clutter(child.name)]
    splits = {child: _SPLIT_NAMES.get(child.stem.lower()) for child in children}
    if "train" not in splits.values():
        return [text for child in children if child.is_dir() for text in _in_folder(child, split)]
    if stray := [child for child, name in splits.items() if child.is_dir() and not name]:
        raise UsageError(f"{stray[0]} lies beside the splits, and is not train, dev or test")
    return [text for child, name in splits.items() if name for text in read_texts(child, name)]


def _in_folder(folder: Path, split: str) -> Iterator[Text]:
    """The folder is named for its label, and each file in it is one text."""
    if folder.name == _UNLABELLED:
        return
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and not is_clutter(name) and path.suffix not in (".db", ".ini"):
            # As in pos/test/1.txt.
            inner = _SPLIT_NAMES.get(name.partition("/")[0].lower(), split)
            yield Text(str(path), folder.name, _plain_text(path), inner)


def _plain_text(path: Path) -> str:
    text = decode(path.read_bytes())
    if "\0" in text or text.startswith("%PDF"):
        raise UsageError(f"{path} is not plain text")
    return text


def _in_file(path: Path, split: str) -> Iterator[Text]:
    def is_header(row: Row, below: list[Row]) -> bool:
        headings = set(map(simplified, row.cells))
        return bool(headings.intersection(_LABEL) and headings.intersection(_TEXT))

    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    if not is_json and (table := read_table(path, is_header)):
        return _in_table(table, split)
    numbered = enumerate(re.split(r"\r*\n|\r", _plain_text(path)), 1)
    lines = {f"{path}, line {number}": line for number, line in numbered if line.strip(" \t,;")}
    return _in_json(lines, split) if is_json else _in_lines(lines, split)


def _split_named(name: str, default: str, place: str) -> str:
    if name and name.lower() not in _SPLIT_NAMES:
        raise UsageError(f"{place}: the split `{name}` is not train, dev or test")
    return _SPLIT_NAMES.get(name.lower(), default)


def _in_table(table: Table, split: str) -> Iterator[Text]:
    label, text, own_split = table.column(*_LABEL), table.column(*_TEXT), table.column("split")
    labels, width = {row.cell(label) for row in table.rows}, len(table.header.cells)
    for row in table.rows:
        place, words = f"{table.path}, line {row.line}", row.cell(text)
        inner_rows = (line.split(table.separator or None) for line in words.splitlines())
        if "\n" in words and any(len(c) == width and c[label or 0] in labels for c in inner_rows):
            raise UsageError(f"{place}: a quotation mark swallows other rows")
        if any(row.cells[width:]):
            if table.separator != "\t" or text != width - 1:
                raise UsageError(f"{place}: more cells than headings: quote the text")
            words = " ".join(row.cells[text:])  # tabs inside the text
        if not row.cell(label):
            raise UsageError(f"{place}: the label is missing")
        yield Text(place, row.cell(label), words, _split_named(row.cell(own_split), split, place))


def _in_json(lines: dict[str, str], split: str) -> Iterator[Text]:
    for place, line in lines.items():
        try:
            pairs = json.loads(line).items()
            record = {key.lower(): str(value) for key, value in pairs if value is not None}
            label = next(record[key] for key in _LABEL if key in record)
            text = next(record[key] for key in _TEXT if key in record)
        except ValueError, AttributeError, StopIteration:
            raise UsageError(f'{place} is not like {{"label": "pos", "text": "..."}}') from None
        yield Text(place, label, text, _split_named(record.get("split", ""), split, place))


def _in_lines(lines: dict[str, str], split: str) -> Iterator[Text]:
    pattern = _line_pattern(list(lines.values()))
    for number, (place, line) in enumerate(lines.items()):
        if not (match := re.fullmatch(pattern, line.strip(" "))):
            raise UsageError(f"{place}: this line lacks the label or the tab that the others have")
        label, text = match["label"].strip('" ').removeprefix("__label__"), match["text"].strip()
        if not number and label.lower() in _LABEL and text.lower() in _TEXT:
            continue
        quoted = re.fullmatch(r'"((?:[^"]|"")*)"', text)
        yield Text(place, label, quoted[1].replace('""', '"') if quoted else text, split)


def _line_pattern(lines: list[str]) -> str:
    """One rule for a whole file, so that a tab inside a text changes nothing."""
    cells = [line.strip(" ").split("\t") for line in lines if "\t" in line.strip()]

    def is_labels(column: int) -> bool:
        return len(cells) > len(lines) / 2 and len({row[column] for row in cells}) <= len(cells) / 2

    if is_labels(0):
        return r"(?P<label>[^\t]+)\t(?P<text>.*)"  # a label may then have several words
    if is_labels(-1):
        return r"(?P<text>.*)\t(?P<label>[^\t]+)"
    return r'\s*(?P<label>"[^"]+"|[^\s,;]+)\s*[,;]?(?P<text>.*)'
