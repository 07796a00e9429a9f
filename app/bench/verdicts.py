"""What a contender said of one design, and whether that was right."""

from collections import Counter
from collections.abc import Sequence

from design_jury.app.bench.cases import Sample
from design_jury.consensus.record import Record
from design_jury.consensus.result import Result
from design_jury.consensus.usage import SeatSpend

# A quote of the whole design would otherwise find every flaw.
_LEAST_SHARE_OF_QUOTE = 1 / 3


class Accusation(Record):
    seat: str
    check: str | None = None
    quote: str = ""
    span: tuple[int, int] | None = None


class Verdict(Record):
    passed: bool
    seats: tuple[str, ...] = ()
    accusations: tuple[Accusation, ...] = ()
    spends: tuple[SeatSpend, ...] = ()
    final_text: str = ""
    error: str | None = None
    """Why there is no verdict. It then counts as wrong on every measure."""

    @property
    def tokens(self) -> int:
        return sum(spend.prompt_tokens + spend.completion_tokens for spend in self.spends)

    def accused_by(self, seat: str) -> bool:
        return any(accusation.seat == seat for accusation in self.accusations)

    def catches(self, sample: Sample) -> bool:
        flaw = sample.find(sample.label.at or "")
        spans = [accusation.span for accusation in self.accusations if accusation.span]
        if flaw is None or self.passed or self.error:
            return False
        return any(min(b, flaw.end) - max(a, flaw.start) >= (b - a) * _LEAST_SHARE_OF_QUOTE for a, b in spans)

    @property
    def clears(self) -> bool:
        return not (self.accusations or self.error)

    def is_right(self, sample: Sample) -> bool:
        return self.passed != sample.flawed and not self.error


def verdict_of(result: Result) -> Verdict:
    """An accusation is a `fail` that counts, or a veto. Silence (`missing`) accuses no sentence."""
    seats = result.rounds[0].critiques if result.rounds else ()
    accusations = [
        Accusation(seat=finding.seat, check=finding.check, quote=finding.quote, span=finding.span)
        for seat in seats
        for finding in seat.findings
        if finding.answer == "fail" and (finding.scored or seat.vetoed)
    ]
    named = {accusation.seat for accusation in accusations}
    accusations += [Accusation(seat=s.reviewer_persona) for s in seats if s.vetoed and s.reviewer_persona not in named]
    return Verdict(
        passed=result.status == "consensus_reached",
        seats=tuple(seat.reviewer_persona for seat in seats),
        accusations=tuple(accusations),
        spends=result.usage.by_seat,
        final_text=result.final_output if len(result.versions) > 1 else "",
        error=(" ".join(result.errors) or "The run was interrupted.") if result.status == "incomplete" else None,
    )


def by_majority(samples: Verdict) -> Verdict:
    """Seats that are samples of one agent: half of them block, and the sentence that most of them quote stands."""
    blockers = [seat for seat in samples.seats if samples.accused_by(seat)]
    blocked = 2 * len(blockers) >= len(samples.seats)
    quoted = _most_quoted(samples.accusations) if blocked else ()
    return samples.model_copy(update={"passed": not blocked, "accusations": quoted})


def _most_quoted(accusations: Sequence[Accusation]) -> tuple[Accusation, ...]:
    votes = Counter(accusation.span for accusation in accusations if accusation.span)
    return tuple(sorted(accusations, key=lambda accusation: -votes[accusation.span or (0, 0)])[:1])
