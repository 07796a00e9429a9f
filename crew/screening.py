"""Which sentences and checks bear on each other. The embedded model is asked about these pairs and no others."""

from collections import defaultdict
from dataclasses import dataclass

from design_jury.adapters import embedded
from design_jury.adapters.models.naming import is_embedded
from design_jury.consensus.rules import REQUIREMENTS, Check, Seat

LEAST_CLOSENESS = 0.33
CHECKS_FOR_A_SENTENCE = 2
SENTENCES_FOR_A_CHECK = 2


@dataclass(frozen=True)
class Pair:
    sentence: str
    check: Check
    closeness: float


def asks_by_sentence(seat: Seat, model: str) -> bool:
    return is_embedded(model) and bool(seat.rubric) and seat.name != REQUIREMENTS


def pairs(sentences: list[str], rubric: tuple[Check, ...], watcher: embedded.Watcher) -> list[Pair]:
    """In the order of the sentences, so that questions on one sentence share its cached prefix."""
    place = {sentence: index for index, sentence in enumerate(sentences)}
    by_check: dict[str, list[Pair]] = defaultdict(list)
    for sentence, row in zip(
        place, embedded.closeness(list(place), list(map(_wordings, rubric)), watcher), strict=True
    ):
        near = [Pair(sentence, *both) for both in zip(rubric, row, strict=True) if both[1] >= LEAST_CLOSENESS]
        for pair in _closest(near, CHECKS_FOR_A_SENTENCE):
            by_check[pair.check.id].append(pair)
    kept = [pair for found in by_check.values() for pair in _closest(found, SENTENCES_FOR_A_CHECK)]
    return sorted(kept, key=lambda pair: (place[pair.sentence], -pair.closeness))


def _closest(found: list[Pair], most: int) -> list[Pair]:
    return sorted(found, key=lambda pair: -pair.closeness)[:most]


def _wordings(check: Check) -> list[str]:
    whole = f"{check.id.replace('-', ' ')}: {check.check} {check.violation or ''}".strip()
    return [whole, check.violation or check.check]
