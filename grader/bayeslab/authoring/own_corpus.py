"""An instructor's own labelled texts, made into a corpus that takes the movie reviews' place."""

import hashlib
import html
import math
import re
import unicodedata
from collections import Counter, defaultdict
from typing import NamedTuple

from bayeslab.authoring.labelled_texts import Text
from bayeslab.corpora import Document, tokenize
from bayeslab.engine.errors import UsageError

FEWEST_PER_LABEL = 10
MOST_LABELS = 50
MOST_TOKENS = 3_000_000  # twice the movie reviews; past it, typical code nears the time limit
SPLITS = ("train", "dev", "test")
_LINE_BREAK = re.compile(r"<\s*/?\s*(br|p)\s*/?\s*>", re.I)
_TOKENS_PER_WORD = 1.25  # punctuation included


class Corpus(NamedTuple):
    documents: list[Document]
    empty: list[str]  # the places of texts that had no tokens, and were left out


def make_corpus(texts: list[Text], one_in: int = 1) -> Corpus:
    """Tokenized like the reviews. A split that the texts lack takes a tenth of each label's."""
    texts = [
        text._replace(
            label=_tidy(unicodedata.normalize("NFKC", text.label).lower()), text=_tidy(text.text)
        )
        for text in texts
    ]
    _require_labels(texts)
    groups: dict[tuple[str, str], list[Text]] = defaultdict(list)
    for text in filter(lambda text: text.text, texts):
        groups[text.label, text.split].append(text)
    words = sum(text.text.count(" ") + 1 for text in texts)
    too_large = UsageError(
        f"the corpus has more than the limit of {MOST_TOKENS:,} tokens. To keep a share of it, add "
        f"--one-in {max(one_in + 1, math.ceil(words * _TOKENS_PER_WORD / MOST_TOKENS))}"
    )
    if words / one_in > MOST_TOKENS:
        raise too_large
    given = {split for _, split in groups}
    taken = {place: split for place, split in ((8, "dev"), (9, "test")) if split not in given}
    documents, tokens = [], 0
    for (label, split), group in sorted(groups.items()):
        # By hash, so that the order of the file decides nothing.
        tokenized = (" ".join(tokenize(text.text)) for text in _by_hash(group)[::one_in])
        for i, line in enumerate(tokenized):
            if (tokens := tokens + line.count(" ") + 1) > MOST_TOKENS:
                raise too_large
            chosen = taken.get(i % 10, split) if split == "train" else split
            documents.append(Document(f"{label}/{split}/{i}", label, chosen, line))
    _require_splits(documents)
    return Corpus(documents, [text.place for text in texts if not text.text])


def _tidy(text: str) -> str:
    # Whole entities only: `html.unescape` alone would turn "R&notes" into "R¬es".
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return " ".join(
        unicodedata.normalize("NFC", _LINE_BREAK.sub(" ", text)).replace("’", "'").split()
    )


def _by_hash(texts: list[Text]) -> list[Text]:
    return sorted(texts, key=lambda text: hashlib.sha256(text.text.lower().encode()).digest())


def _require_labels(texts: list[Text]) -> None:
    counts = Counter(text.label for text in texts if text.text)
    common = sum(count >= FEWEST_PER_LABEL for count in counts.values())
    if not counts:
        raise UsageError("every text is empty. Is the column of texts missing, or named otherwise?")
    if len(counts) < 2 or common > MOST_LABELS or (not common and len(counts) > MOST_LABELS):
        raise UsageError(
            f"the corpus has {len(counts)} labels, not 2 to {MOST_LABELS}. Give a folder per "
            "label, a table with the headings label and text, or lines of `label text`"
        )
    trained = {text.label for text in texts if text.split == "train"}
    for text in texts:
        if (count := counts[text.label]) < FEWEST_PER_LABEL:
            raise UsageError(
                f"{text.place}: the label `{text.label[:40]}` has {count} texts, under "
                f"{FEWEST_PER_LABEL}. Mend or delete this one"
                + ". If it is a heading, call the columns label and text"
                * text.place.endswith(", line 1")
            )
        if text.label not in trained:
            raise UsageError(f"{text.place}: no training text has the label `{text.label}`")


def _require_splits(documents: list[Document]) -> None:
    if missing := set(SPLITS) - {document.split for document in documents}:
        raise UsageError(f"there are too few training texts to set some aside for {min(missing)}")
