"""The verdict on a round, computed from the ledger alone."""

from dataclasses import replace

from design_jury.consensus.entries import Abstention, Review, Ruling
from design_jury.consensus.evaluation import Finding, Reason, Round, SeatVerdict, Status
from design_jury.consensus.findings import check_claims
from design_jury.consensus.history import carry_blockers, mark_regressions
from design_jury.consensus.ledger import Ledger
from design_jury.consensus.rules import Seat
from design_jury.consensus.scores import Ballot, composite, exact, rounded
from design_jury.consensus.summary import summarise_round


def arbitrate(ledger: Ledger) -> Ruling:
    heard = ledger.heard
    ballots: list[Ballot] = []
    verdicts: list[SeatVerdict] = []
    abstentions: list[Abstention] = []
    for seat in ledger.seats:
        said = _whole(seat, heard[seat.name])
        if isinstance(said, Abstention):
            abstentions.append(said)
            verdicts.append(_abstained(seat, said))
        else:
            ballots.append(_ballot(ledger, seat, said))
            verdicts.append(_verdict(ballots[-1], said))

    status: Status | None
    reason: Reason | None
    if abstentions:
        spent = all(abstention.reason == "budget" for abstention in abstentions)
        status, reason = "incomplete", "budget" if spent else "model_failed"
    else:
        status, reason = _outcome(ledger, ballots)
    score = None if abstentions else rounded(composite(ballots))
    evaluation = Round(
        round_number=ledger.round,
        composite_score=score,
        all_hard_gates_passed=all(verdict.passed_hard_gate for verdict in verdicts),
        consensus_reached=status == "consensus_reached",
        synthesis_summary=summarise_round(score, ledger.opening.rules.threshold, verdicts),
        critiques=tuple(verdicts),
    )
    return Ruling(round=ledger.round, evaluation=evaluation, status=status, reason=reason)


def _whole(seat: Seat, said: Review | Abstention) -> Review | Abstention:
    """Rule 6: a critique that does not answer the seat's rubric is silence."""
    if isinstance(said, Abstention):
        return said
    critique = said.critique
    answered = {answer.id for answer in critique.checks} == {check.id for check in seat.rubric}
    if answered and (seat.rubric or None not in (critique.score, critique.passed_hard_gate)):
        return said
    message = "The critique does not answer the seat's rubric."
    return Abstention(round=said.round, seat=seat.name, reason="model_failed", message=message)


def _ballot(ledger: Ledger, seat: Seat, review: Review) -> Ballot:
    # Waivers first, or a waived finding would stand in for a blocker on the same check elsewhere.
    findings = [_waived(ledger, finding) for finding in check_claims(ledger, seat, review.critique)]
    findings = mark_regressions(ledger, seat.name, carry_blockers(ledger, seat.name, findings))
    return Ballot(seat, findings, review.critique.score, vetoed=review.critique.passed_hard_gate is False)


def _waived(ledger: Ledger, finding: Finding) -> Finding:
    for waiver in ledger.opening.waivers:
        if (
            finding.answer in ("fail", "missing")
            and (waiver.check, waiver.section_sha256) == (finding.id, finding.section_sha256)
            and not waiver.expired(ledger.opening.started_at.date())
        ):
            return finding.model_copy(update={"waiver": waiver, "scored": False, "blocking": False})
    return finding


def _outcome(ledger: Ledger, ballots: list[Ballot]) -> tuple[Status | None, Reason | None]:
    if reason := _doubt(ledger, ballots):
        return "escalated_to_human", reason
    if any(finding.regression for ballot in ballots for finding in ballot.findings):
        return "escalated_to_human", "regression"
    if _unopposed(ledger, ballots):
        documents = (ledger.opening.brief, ledger.opening.design)
        if any(document and (document.unread_pages or document.unread_includes) for document in documents):
            return "escalated_to_human", "unread"
        return "consensus_reached", None
    if ledger.round_limit is None:
        return "changes_requested", None
    return ("escalated_to_human", "max_rounds") if ledger.round >= ledger.round_limit else (None, None)


def _doubt(ledger: Ledger, ballots: list[Ballot]) -> Reason | None:
    """Why the critiques can support neither an approval nor a refusal, if so."""
    verified_only = [
        replace(ballot, findings=[f for f in ballot.findings if f.verified or f.answer == "pass"]) for ballot in ballots
    ]
    if not _unopposed(ledger, ballots) and _unopposed(ledger, verified_only):
        return "unverified"
    answers = [f for ballot in ballots if ballot.seat.rubric for f in ballot.findings]
    nothing_cited = bool(answers) and not any(f.quoted_from and f.answer != "not_applicable" for f in answers)
    nothing_applies = composite(ballots) is None and all(ballot.gate_passed for ballot in ballots)
    return "nothing_to_judge" if nothing_cited or nothing_applies else None


def _unopposed(ledger: Ledger, ballots: list[Ballot]) -> bool:
    score = composite(ballots)
    high_enough = score is None or score >= exact(ledger.opening.rules.threshold)
    return high_enough and all(ballot.gate_passed for ballot in ballots)


def _verdict(ballot: Ballot, review: Review) -> SeatVerdict:
    findings = ballot.findings
    objections = tuple(finding for finding in findings if finding.answer in ("fail", "missing"))
    opposed = {finding.id for finding in objections if finding.scored}
    return SeatVerdict(
        reviewer_persona=ballot.seat.name,
        score=rounded(ballot.score),
        passed_hard_gate=ballot.gate_passed,
        findings=objections,
        passes=tuple(finding for finding in findings if finding.answer == "pass" and finding.id not in opposed),
        not_applicable=tuple(f.check for f in findings if f.check and f.answer == "not_applicable"),
        weight=ballot.seat.weight,
        hard_gate=ballot.seat.hard_gate,
        vetoed=ballot.vetoed,
        model=review.model,
        parts=review.parts,
        reused_from=review.reused_from,
    )


def _abstained(seat: Seat, abstention: Abstention) -> SeatVerdict:
    return SeatVerdict(
        reviewer_persona=seat.name,
        score=None,
        passed_hard_gate=False,
        weight=seat.weight,
        hard_gate=seat.hard_gate,
        abstained=abstention.message,
    )
