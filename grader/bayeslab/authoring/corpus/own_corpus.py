"""An instructor's own labelled texts, made into a corpus that takes the movie reviews' place."""

import hashlib
import html
import math
import re
import unicodedata
from collections import Counter, defaultdict
from typing import NamedTuple

from msgspec import toml

from bayeslab.authoring.corpus.labelled_texts import Text
from bayeslab.corpora import OWN_CORPUS, Document, pack, tokenize
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.own_files import OwnFiles

OWN_CREDIT = "own.toml"  # beside an own corpus: its name and credit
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
    texts = [text._replace(label=_tidy_label(text.label), text=_tidy(text.text)) for text in texts]
    _require_labels(texts)
    groups: dict[tuple[str, str], list[Text]] = defaultdict(list)
    for text in texts:
        if text.text:
            groups[text.label, text.split].append(text)
    given = {split for _, split in groups}
    set_aside = {place: split for place, split in ((8, "dev"), (9, "test")) if split not in given}
    documents, total = [], 0
    for (label, split), group in sorted(groups.items()):
        for i, text in enumerate(_by_hash(group)[::one_in]):
            tokens = tokenize(text.text)
            total += len(tokens)
            if total > MOST_TOKENS:
                raise _too_large(texts, one_in)
            chosen = set_aside.get(i % 10, split) if split == "train" else split
            documents.append(Document(f"{label}/{split}/{i}", label, chosen, " ".join(tokens)))
    if missing := set(SPLITS) - {document.split for document in documents}:
        raise UsageError(f"there are too few training texts to set some aside for {min(missing)}")
    return Corpus(documents, [text.place for text in texts if not text.text])


def write_corpus(kit: Kit, corpus: Corpus, name: str, credit: str) -> None:
    about = toml.encode({"name": name, "credit": credit})
    files = {OWN_CORPUS: pack(corpus.documents, level=6), OWN_CREDIT: about}
    OwnFiles(kit.root / "datasets").write(files, "you have changed it. Move it away, and try again")


def _too_large(texts: list[Text], one_in: int) -> UsageError:
    tokens = _TOKENS_PER_WORD * sum(text.text.count(" ") + 1 for text in texts)
    return UsageError(
        f"the corpus has more than the limit of {MOST_TOKENS:,} tokens. To keep a share of it, add "
        f"--one-in {max(one_in + 1, math.ceil(tokens / MOST_TOKENS))}"
    )


def _tidy_label(label: str) -> str:
    return _tidy(unicodedata.normalize("NFKC", label).lower())


def _tidy(text: str) -> str:
    # Whole entities only: `html.unescape` alone would turn "R&notes" into "R¬es".
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    text = unicodedata.normalize("NFC", _LINE_BREAK.sub(" ", text)).replace("’", "'")
    return " ".join(text.split())


def _by_hash(texts: list[Text]) -> list[Text]:
    """Shuffled, so that the order of the file decides nothing."""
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
            advice = "Mend or delete this one"
            if text.place.endswith(", line 1"):
                advice += ". If it is a heading, call the columns label and text"
            raise UsageError(
                f"{text.place}: the label `{text.label[:40]}` has {count} texts, under "
                f"{FEWEST_PER_LABEL}. {advice}"
            )
        if text.label not in trained:
            raise UsageError(f"{text.place}: no training text has the label `{text.label}`")
