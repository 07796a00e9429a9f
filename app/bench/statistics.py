"""Rates with their intervals, and how independent a panel's votes are."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import NormalDist, correlation, fmean

from design_jury.consensus.record import Record

_Z = NormalDist().inv_cdf(0.975)


class Rate(Record):
    count: int
    total: int
    low: float
    high: float
    """With `low`, the 95% Wilson interval."""

    @property
    def share(self) -> float:
        return self.count / self.total

    def __str__(self) -> str:
        return f"{self.count}/{self.total} {self.share:.0%} ({self.low * 100:.0f}-{self.high * 100:.0f})"


def rate(outcomes: Iterable[bool]) -> Rate | None:
    results = list(outcomes)
    count, total = sum(results), len(results)
    if not total:
        return None
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    spread = _Z / (total + _Z**2) * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    return Rate(count=count, total=total, low=round(max(0, centre - spread), 4), high=round(min(1, centre + spread), 4))


class Independence(Record):
    seats: int
    mean_accuracy: float
    error_correlation: float | None
    """The mean over pairs of seats. None if fewer than two seats were sometimes right and sometimes wrong."""
    effective_votes: float | None
    majority_accuracy: float
    condorcet_accuracy: float
    """What a majority of seats with these accuracies would reach if they erred independently."""


def independence(right: Sequence[Sequence[bool]]) -> Independence:
    """For each seat, whether it was right on each design. A tie counts as a coin toss."""
    seats = len(right)
    varied = [[float(outcome) for outcome in seat] for seat in right if len(set(seat)) > 1]
    pairs = [correlation(one, other) for one, other in combinations(varied, 2)]
    together = fmean(pairs) if pairs else None
    accuracies = [fmean(seat) for seat in right]
    return Independence(
        seats=seats,
        mean_accuracy=fmean(accuracies),
        error_correlation=together,
        # Kish's design effect. Seats that disagree more than chance still cast only one vote each.
        effective_votes=None if together is None else seats / (1 + (seats - 1) * max(together, 0)),
        majority_accuracy=fmean(_wins(sum(votes), seats) for votes in zip(*right, strict=True)),
        condorcet_accuracy=sum(p * _wins(votes, seats) for votes, p in enumerate(_chances_of_votes(accuracies))),
    )


def _wins(votes: int, seats: int) -> float:
    return 0.5 if 2 * votes == seats else float(2 * votes > seats)


def _chances_of_votes(accuracies: Sequence[float]) -> list[float]:
    chances = [1.0]
    for p in accuracies:
        chances = [same * (1 - p) + fewer * p for same, fewer in zip([*chances, 0], [0, *chances], strict=True)]
    return chances
