"""Pack the kit's corpora from an NLTK data folder: python datasets/pack.py NLTK_DATA"""

import hashlib
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from bayeslab.corpora import Document, pack

HERE = Path(__file__).parent

SPLITS = ("train", "train", "train", "dev", "test")
GENRES = ("blog", "email", "jokes", "letters", "newspaper", "spam")  # those with most documents
PRESIDENTS = ("Truman", "Eisenhower", "Johnson", "Nixon", "Reagan", "Bush", "Clinton", "GWBush")
# All in the Latin alphabet, so that the script does not tell, and with several close relatives.
LANGUAGES = {
    "eng": "English",
    "deu": "German",
    "nld": "Dutch",
    "afr": "Afrikaans",
    "dan": "Danish",
    "nob": "Norwegian",
    "swe": "Swedish",
    "fra": "French",
    "ita": "Italian",
    "spa": "Spanish",
    "por_PT": "Portuguese",
    "cat": "Catalan",
    "ron": "Romanian",
    "pol": "Polish",
    "ces": "Czech",
    "slk": "Slovak",
    "fin": "Finnish",
    "est": "Estonian",
    "hun": "Hungarian",
    "tur": "Turkish",
}

# MASC's tokenizer put spaces inside some addresses. Newspapers write "( at )" for the @, and one
# mail system spells out a whole address after IMCEANOTES.
ADDRESS = re.compile(
    r"(?:IMCEANOTES[^@\n]*@\S*|(?:\S+ )?(?:@|\( at \)) \S+|\S*(?:@|IMCEANOTES)\S*)"
    r"(?:(?: \. [a-z]+)* \. (?:com|edu|net|org)\b)?"
)
DATE_OR_TIME = re.compile(r"(\b\d\d?/\d\d?/\d{2,4}\b|(?:\b\d{4} )?\b\d\d?:\d\d(?::\d\d)?\b)")
# Seven digits or more, however they are grouped, or a number that ends in letters.
NUMBER = re.compile(
    r"(?:\+ ?)?(?:\( ?)?(?:\b(?:1 ?- ?)?\d{3} ?- ?\d{3} ?- ?\d*[A-Z]+\b|\d(?:[\s()./-]{0,5}\d){6,})"
)
AFTERWORD = re.compile(
    r"^\s*(?:N(?:ote|OTE): The|END \d|WEB RESOURCES|DWIGHT D\. EISENHOWER|RICHARD NIXON)", re.M
)
STAGE_DIRECTION = re.compile(r"[(\[](?:applause|laughter)[^)\]]*[)\]]|THE PRESIDENT:", re.I)


def movie_reviews(corpora: Path) -> Iterator[Document]:
    """The hundreds digit of a file's name is its fold: 8 is dev and 9 is test."""
    for path in sorted(corpora.glob("movie_reviews/*/cv*.txt")):
        label = path.parent.name
        split = {"8": "dev", "9": "test"}.get(path.name[2], "train")
        yield Document(f"{label}/{path.stem}", label, split, path.read_text("ascii"))


def opinion_lexicon(corpora: Path) -> Iterator[Document]:
    """One document per list, a word to a line."""
    for name, label in (("negative", "neg"), ("positive", "pos")):
        lines = (corpora / f"opinion_lexicon/{name}-words.txt").read_text("latin-1").splitlines()
        words = [line for line in lines if line and not line.startswith(";")]
        yield Document(name, label, "train", "\n".join(words))


def mask(text: str) -> str:
    """Hide e-mail addresses and phone numbers, and with them all that looks like one."""
    pieces = DATE_OR_TIME.split(ADDRESS.sub("<email>", text))
    pieces[::2] = [NUMBER.sub("<number>", piece) for piece in pieces[::2]]
    return "".join(pieces)


def dealt(rows: list[tuple[str, str, str]]) -> Iterator[Document]:
    """Deal each label's (id, label, text) rows to the splits in turn."""
    seen: Counter[str] = Counter()
    for name, label, text in rows:
        yield Document(name, label, SPLITS[seen[label] % len(SPLITS)], text)
        seen[label] += 1


def masc(corpora: Path, labels: dict[str, str]) -> Iterator[Document]:
    """The documents of the genres in `labels`, masked and without part-of-speech tags."""
    index = corpora / "masc_tagged/categories.txt"
    rows = []
    for entry in sorted(index.read_text("utf-8").splitlines()) if index.exists() else []:
        name, genre = entry.split()
        if genre in labels:
            lines = (index.parent / name).read_text("utf-8").splitlines()
            words = ([word.rpartition("_")[0] or word for word in line.split()] for line in lines)
            text = "\n".join(" ".join(line) for line in words if line)
            rows.append((Path(name).stem, labels[genre], mask(text)))
    return dealt(rows)


def masc_spam(corpora: Path) -> Iterator[Document]:
    return masc(corpora, {"spam": "spam", "email": "ham"})


def masc_genres(corpora: Path) -> Iterator[Document]:
    return masc(corpora, {genre: genre for genre in GENRES})


def udhr_languages(corpora: Path) -> Iterator[Document]:
    """One document per language and split. Cutting by position keeps translations together."""
    for code, language in LANGUAGES.items() if (corpora / "udhr2").is_dir() else []:
        text = (corpora / f"udhr2/{code}.txt").read_text("utf-8")
        lines = [line.strip() for line in unicodedata.normalize("NFC", text).splitlines()]
        lines = [line for line in lines if len(line.split()) > 3]  # not "Article 12"
        dev, test = len(lines) * 3 // 5, len(lines) * 4 // 5
        for split, part in ("train", lines[:dev]), ("dev", lines[dev:test]), ("test", lines[test:]):
            yield Document(f"{code}/{split}", language, split, "\n".join(part))


def state_union(corpora: Path) -> Iterator[Document]:
    """Without the title line, which names the speaker, or the transcriber's notes."""
    rows = []
    for path in sorted(corpora.glob("state_union/*.txt"), key=lambda path: path.name):
        if (president := path.stem.split("-")[1]) in PRESIDENTS:
            data = path.read_bytes()
            text = data.decode("big5" if b"\xa1" in data else "latin-1")  # Big5 quotes and dashes
            speech = AFTERWORD.split(text.strip().partition("\n")[2])[0]
            rows.append((path.stem, president, STAGE_DIRECTION.sub("", speech).strip()))
    return dealt(rows)


CORPORA: list[Callable[[Path], Iterator[Document]]] = [
    movie_reviews,
    opinion_lexicon,
    masc_genres,
    masc_spam,
    udhr_languages,
    state_union,
]


def main(nltk_data: Path) -> None:
    sums = []
    for read in CORPORA:
        documents = list(read(nltk_data / "corpora"))
        if not documents:
            sys.exit(f"{nltk_data}/corpora has no unzipped source for {read.__name__}")
        path = HERE / f"{read.__name__}.jsonl.gz"
        path.write_bytes(pack(documents))
        sums.append(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n")
    (HERE / "SHA256SUMS").write_text("".join(sums), "ascii")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
