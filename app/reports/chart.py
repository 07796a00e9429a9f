"""The bars of the score chart."""

from dataclasses import dataclass

from design_jury.app.reports.scores import COMPOSITE, by_seat, composite_score, seat_score
from design_jury.consensus.result import Result


@dataclass(frozen=True)
class Bar:
    round: int
    score: float | None
    label: str
    style: str


def bars(result: Result) -> list[tuple[str, list[Bar]]]:
    """For each seat, and then for the composite, a bar for each round."""
    threshold = result.opening.rules.threshold

    def bar(number: int, score: float | None, label: str, gate_passed: bool = True) -> Bar:
        style = "blocked" if not gate_passed else "enough" if (score or 0) >= threshold else "short"
        return Bar(number, score, label, style)

    seats = [
        (name, [bar(number, seat.score, seat_score(seat), seat.passed_hard_gate) for number, seat in rounds.items()])
        for name, rounds in by_seat(result).items()
    ]
    return [*seats, (COMPOSITE, [bar(r.round_number, r.composite_score, composite_score(r)) for r in result.rounds])]
