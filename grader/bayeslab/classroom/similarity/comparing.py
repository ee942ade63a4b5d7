"""Which documents share enough that is rare to be worth a person's look.

Each feature lists the documents that have it. Only the short lists are turned into pairs, so the
time grows with the size of the class, and not with its square.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, combinations
from typing import NamedTuple, get_args

from bayeslab.classroom.similarity.features import FeatureKind, Writing, features

FeatureId = tuple[FeatureKind, int]  # a feature's kind and its hash
FEW = 4  # any two answers can share fewer features than this
MAX_MATCHES = 3  # for one student


class Overlap(NamedTuple):
    """Of one kind of rare feature, how many two documents share."""

    number: int
    share: float  # of those in the document that has fewer

    def reaches(self, number: int, share: float = 0) -> float:
        """How far it goes towards both of these: 1 where they are just met."""
        by_number = self.number / number
        return min(by_number, self.share / share) if share else by_number


class Match(NamedTuple):
    one: int  # the documents' places in the order in which they were given
    other: int
    shared: set[FeatureId]  # what both have and few others do
    overlaps: dict[FeatureKind, Overlap]
    strength: float  # 1 is just enough


def rare_limit(documents: int) -> int:
    """In how many documents a feature may be, and still count as rare."""
    return min(max(4, documents // 15), 16)


def find_matches(documents: Iterable[Writing], solution: Writing, given: Writing) -> list[Match]:
    """The strongest first. The solution is numbered last, and what was `given` is no evidence."""
    ignored = {hash(feature.text) for feature in features(given)}
    owners: dict[FeatureId, list[int]] = defaultdict(list)
    in_class: list[bool] = []
    all_code: list[set[int]] = []
    for document in chain(documents, [solution]):
        found = {(feature.kind, hash(feature.text)) for feature in features(document)}
        found = {(kind, hashed) for kind, hashed in found if hashed not in ignored}
        for feature_id in found:
            owners[feature_id].append(len(in_class))
        all_code.append({hashed for kind, hashed in found if kind == "code"})
        in_class.append(bool(document.key))

    rare: list[set[FeatureId]] = [set() for _ in in_class]
    counts: dict[FeatureKind, Counter[tuple[int, int]]] = {
        kind: Counter() for kind in get_args(FeatureKind)
    }
    for (kind, hashed), numbers in owners.items():
        if len(numbers) <= rare_limit(len(in_class)):
            counts[kind].update(combinations(numbers, 2))
        elif kind in ("comment", "prose") and numbers[-1] == len(in_class) - 1:
            # Our own words are evidence however many have them: then the solution has leaked.
            counts[kind].update((number, numbers[-1]) for number in numbers[:-1])
        else:
            continue
        for number in numbers:
            rare[number].add((kind, hashed))

    totals = [Counter(kind for kind, _ in own) for own in rare]
    telling = (counts["code"], counts["comment"], counts["prose"])
    matches = []
    for one, other in {pair for pairs in telling for pair, count in pairs.items() if count >= FEW}:
        overlaps = {}
        for kind, pairs in counts.items():
            fewer = min(totals[one][kind], totals[other][kind])
            overlaps[kind] = Overlap(pairs[one, other], pairs[one, other] / (fewer or 1))
        less_code = min(len(all_code[one]), len(all_code[other]))
        alike = len(all_code[one] & all_code[other]) / (less_code or 1)
        strength = _strength(overlaps, alike)
        if strength >= 1 and (in_class[one] or in_class[other]):
            matches.append(Match(one, other, rare[one] & rare[other], overlaps, strength))
    return _strongest(matches)


def _strength(overlaps: dict[FeatureKind, Overlap], alike: float) -> float:
    """`alike` is the share of all their code, rare or not, that the two have in common."""
    code, prose = overlaps["code"], overlaps["prose"]
    whole_copy = min(code.reaches(10, 0.7), alike / 0.75)
    enough_alone = [
        max(whole_copy, code.reaches(25, 0.35)),
        overlaps["comment"].reaches(10, 0.25),
        max(prose.reaches(10, 0.6), prose.reaches(20)),
    ]
    supporting = [overlaps["name"].reaches(5, 0.7) >= 1, overlaps["bug"].number > 0]
    # Squared, so that the little of each which honest work shares adds up to next to nothing.
    return sum(part**2 for part in enough_alone) + 0.25 * sum(supporting)


def _strongest(matches: list[Match]) -> list[Match]:
    """Ten copies of one file make 45 pairs, of which a few for each student tell all."""
    kept, shown = [], Counter[int]()
    for match in sorted(matches, key=lambda match: (-match.strength, match.one, match.other)):
        if min(shown[match.one], shown[match.other]) < MAX_MATCHES:
            kept.append(match)
            shown.update((match.one, match.other))
    return kept
