"""What the architect and the manager are told of a round. It is bounded, and holds nothing of earlier rounds."""

from design_jury.consensus.evaluation import Finding, Round
from design_jury.consensus.objections import by_priority

MOST_OBJECTIONS = 30


def open_objections(round_: Round) -> list[Finding]:
    scored = [finding for finding in by_priority(round_) if finding.scored]
    # A pass with no evidence earns half, so the design should say it outright.
    unproven = [
        passed.model_copy(update={"problem": "The design does not say this outright.", "fix": ""})
        for critique in round_.critiques
        for passed in critique.passes
        if passed.severity == "critical" and not passed.verified
    ]
    # A seat that objects by its own score or gate has only its advice to explain why.
    unexplained = {
        critique.reviewer_persona
        for critique in round_.critiques
        if critique.vetoed or not (critique.passes or critique.not_applicable)
    }
    advice = [f for f in by_priority(round_) if f.seat in unexplained and not (f.check or f.scored or f.waiver)]
    return (scored + unproven + advice)[:MOST_OBJECTIONS]


def must_keep_passing(round_: Round) -> list[Finding]:
    passes = (passed for critique in round_.critiques for passed in critique.passes)
    return [passed for passed in passes if passed.quoted_from and passed.severity != "minor"]


def clipped(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"
