"""Which documents share enough that is rare to be worth a person's look.

Each feature lists the documents that have it. Only the short lists are turned into pairs, so the
time grows with the size of the class, and not with its square.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from bayeslab.classroom.similarity.features import Document, Kind, features

Print = tuple[Kind, int]  # a feature's kind and its hash
MAX_MATCHES = 3  # for one student


class Match(NamedTuple):
    one: int  # the documents' places in the order in which they were given
    other: int
    shared: set[Print]  # what both have and few others do
    share: dict[Kind, float]  # of the rare features of the one that has fewer
    strength: float  # 1 is just enough


def prints(document: Document) -> set[Print]:
    return {(feature.kind, hash(feature.text)) for feature in features(document)}


def rare_limit(documents: int) -> int:
    """In how many documents a feature may be, and still count as rare."""
    return min(max(4, documents // 15), 16)


def find_matches(documents: Iterable[Document], given: set[Print]) -> list[Match]:
    """The strongest first. `given` is what everyone was handed, which is no evidence."""
    owners: dict[Print, list[int]] = defaultdict(list)
    in_class = []
    for number, document in enumerate(documents):
        in_class.append(bool(document.key))
        for found in prints(document) - given:
            owners[found].append(number)
    limit = rare_limit(len(in_class))
    rare: list[set[Print]] = [set() for _ in in_class]
    counts: dict[Kind, Counter[tuple[int, int]]] = defaultdict(Counter)
    for found, numbers in owners.items():
        if len(numbers) <= limit:
            counts[found[0]].update(combinations(numbers, 2))
            for number in numbers:
                rare[number].add(found)
    totals = [Counter(kind for kind, _ in own) for own in rare]
    matches = []
    for one, other in {pair for pairs in counts.values() for pair, n in pairs.items() if n > 1}:
        shared = {kind: pairs[one, other] for kind, pairs in counts.items()}
        share = {k: n / max(1, min(totals[one][k], totals[other][k])) for k, n in shared.items()}
        strength = _strength(Counter(shared), defaultdict(float, share))
        if strength >= 1 and (in_class[one] or in_class[other]):
            matches.append(Match(one, other, rare[one] & rare[other], share, strength))
    return _strongest(matches)


def _strength(shared: Counter[Kind], share: dict[Kind, float]) -> float:
    code = min(shared["code"] / 12, share["code"] / 0.7)
    prose = shared["prose"] / 25
    return max(code, prose, shared["comment"] / 4)


def _strongest(matches: list[Match]) -> list[Match]:
    """Ten copies of one file make 45 pairs, of which a few for each student tell all."""
    kept, shown = [], Counter[int]()
    for match in sorted(matches, key=lambda match: (-match.strength, match.one, match.other)):
        if min(shown[match.one], shown[match.other]) < MAX_MATCHES:
            kept.append(match)
            shown.update((match.one, match.other))
    return kept
