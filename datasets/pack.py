"""Pack the kit's corpora from an NLTK data folder: python datasets/pack.py NLTK_DATA"""

import hashlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from bayeslab.corpora import Document, pack

HERE = Path(__file__).parent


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


CORPORA: list[Callable[[Path], Iterator[Document]]] = [movie_reviews, opinion_lexicon]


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
