"""Finding people by a name, whatever its case, punctuation and order of words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from bayeslab.engine.text import printable
from bayeslab.tables import is_letter, simplified


class NameIndex[T]:
    def __init__(self, named: Iterable[tuple[str, T]]) -> None:
        self._index: dict[tuple[str, str], list[T]] = defaultdict(list)
        for name, person in named:
            keys = [("words", spelling) for spelling in _in_any_order(name)]
            keys += [("run together", spelling) for spelling in _run_together(name)]
            if len(parts := _parts(name)) == 1:
                keys.append(("one word", parts[0]))
            for key in keys:
                self._index[key].append(person)

    def find(self, name: str) -> list[T]:
        """All whom the name fits, some of them perhaps twice."""
        keys = [("words", spelling) for spelling in _in_any_order(name)]
        # "abaraada" is Ada Abara, but "Ana Li" is not An Ali: one side must lack the spaces.
        kind = "run together" if len(_parts(name)) == 1 else "one word"
        keys += [(kind, spelling) for spelling in _run_together(name)]
        return [person for key in keys if key[1] for person in self._index.get(key, [])]


def without_copy_number(name: str) -> str:
    """A file called "ana (1)" is a resubmission, or a namesake's."""
    return re.sub(r" ?\(\d\)$", "", name)


def words(name: str) -> list[str]:
    """For "Li-Ong, Ana", these are li, ong and ana."""
    spaced = "".join(sign if is_letter(sign) else " " for sign in printable(name))
    return unicodedata.normalize("NFKC", spaced).casefold().split()


def _parts(name: str) -> list[str]:
    """For "Li-Ong, Ana", these are liong and ana."""
    return [part for part in map(simplified, re.split(r"[\s,_]+", printable(name))) if part]


def _in_any_order(name: str) -> set[str]:
    """Numbers keep their order, since "Lab 1 2" is not "Lab 2 1"."""
    numbers = re.findall(r"\d+", unicodedata.normalize("NFKC", name))
    readings = [_parts(name), words(name)] if words(name) else [[name]]
    return {" ".join([*sorted(reading), *numbers]) for reading in readings}


def _run_together(name: str) -> set[str]:
    """As written, and with the family name first."""
    parts = _parts(name)
    orders = [parts] if re.search(r"\d", name) else [parts, parts[-1:] + parts[:-1]]
    return {simplified(" ".join(order)) for order in orders}
