"""Findings in the order in which to deal with them, with those that quote the same text brought together."""

from design_jury.consensus.evaluation import Finding, Round
from design_jury.consensus.quotes import folded
from design_jury.consensus.record import Record
from design_jury.consensus.rules import POINTS


class Objection(Record):
    """One place in the design, and every finding against it, the weightiest first."""

    findings: tuple[Finding, ...]

    @property
    def lead(self) -> Finding:
        return self.findings[0]

    @property
    def seats(self) -> list[str]:
        return list(dict.fromkeys(finding.seat for finding in self.findings))


def by_priority(round_: Round) -> list[Finding]:
    seats = {critique.reviewer_persona: critique for critique in round_.critiques}

    def rank(finding: Finding) -> tuple[float | str, ...]:
        seat = seats[finding.seat]
        return (
            finding.waiver is not None,
            not finding.blocking,
            not finding.regression,
            not finding.scored,
            -POINTS[finding.severity],
            not seat.hard_gate,
            not finding.verified,
            -seat.weight,
            finding.line or 0,
            finding.id,
        )

    return sorted(round_.findings, key=rank)


def objections(round_: Round) -> list[Objection]:
    groups: list[list[Finding]] = []
    for finding in by_priority(round_):
        if group := next((group for group in groups if _same_place(group[0], finding)), None):
            group.append(finding)
        else:
            groups.append([finding])
    return [Objection(findings=tuple(group)) for group in groups]


def _same_place(one: Finding, other: Finding) -> bool:
    if (one.waiver is None) != (other.waiver is None):
        return False
    if one.span and other.span:
        shared = min(one.span[1], other.span[1]) - max(one.span[0], other.span[0])
        return 2 * shared > max(one.span[1] - one.span[0], other.span[1] - other.span[0])
    return not (one.span or other.span) and bool(one.quote) and folded(one.quote) == folded(other.quote)
