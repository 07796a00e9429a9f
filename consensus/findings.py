"""Rule 1: turn what a reviewer claims into findings, with places that code has looked up."""

from bisect import bisect_right
from typing import Any

from design_jury.consensus.critique import Answer, AnswerKind, Claim, Critique, Remark
from design_jury.consensus.document import text_sha256
from design_jury.consensus.evaluation import Finding
from design_jury.consensus.ledger import Ledger
from design_jury.consensus.quotes import folded
from design_jury.consensus.rules import REQUIREMENTS, Check, Seat, Severity


def check_claims(ledger: Ledger, seat: Seat, critique: Critique) -> list[Finding]:
    """A finding for each answer, `pass` and `not_applicable` included, and for each remark."""
    rubric = {check.id: check for check in seat.rubric}
    answers = [check_answer(ledger, seat, rubric[answer.id], answer) for answer in critique.checks]
    return answers + [check_remark(ledger, seat, remark) for remark in critique.findings]


def check_answer(ledger: Ledger, seat: Seat, check: Check, answer: Answer) -> Finding:
    finding = _finding(ledger, seat, answer, answer.answer, check.severity, check.id)
    if answer.answer in ("pass", "not_applicable"):
        return finding
    unsaid = f"Not stated: {check.check}" if answer.answer == "missing" else check.violation
    problem = answer.problem or unsaid or f"The design breaks this check: {check.check}"
    return finding.model_copy(update={"problem": problem, "fix": answer.fix or check.check})


def check_remark(ledger: Ledger, seat: Seat, remark: Remark) -> Finding:
    return _finding(ledger, seat, remark, "fail", remark.severity, None)


def _finding(
    ledger: Ledger, seat: Seat, claim: Claim, answer: AnswerKind, severity: Severity, check: str | None
) -> Finding:
    place = locate(ledger, seat.name, answer, claim.quote, claim.part_start)
    quoted = place["quoted_from"] is not None
    cited = any(citation.verified for citation in claim.citations)
    is_advice = check is None and severity != "critical"
    is_question = answer == "missing" and not quoted
    scored = not (is_advice or is_question or answer == "not_applicable")
    return Finding(
        id=f"{seat.name}/{check or 'finding-' + text_sha256(folded(claim.quote or claim.problem))[:6]}",
        seat=seat.name,
        check=check,
        answer=answer,
        severity=severity,
        problem=claim.problem,
        fix=claim.fix,
        citations=claim.citations,
        verified=quoted and (cited or not seat.must_cite),
        scored=scored,
        blocking=scored and severity == "critical" and answer != "pass",
        **place,
    )


def locate(ledger: Ledger, seat: str, answer: AnswerKind, quote: str, after: int = 0) -> dict[str, Any]:
    """The fields of a finding that say where its quote stands in the current version."""
    version = ledger.versions[-1]
    if passage := version.find(quote, after):
        line = version.line(passage.start)
        design = ledger.opening.design
        pages = design.page_starts if design and ledger.round == 1 else ()
        return {
            "quote": passage.text,
            "quoted_from": "design",
            "line": line,
            "end_line": version.line(passage.end - 1),
            "span": (passage.start, passage.end),
            "section": version.section(passage.start).title or None,
            "section_sha256": version.section_sha256(passage),
            "page": bisect_right(pages, line) or None,
        }
    # What a design dropped can only be quoted from where it was asked for.
    baseline = ledger.baseline if seat == REQUIREMENTS and answer != "pass" else None
    passage = baseline.find(quote) if baseline else None
    nowhere = dict.fromkeys(("line", "end_line", "span", "section", "section_sha256", "page"))
    return nowhere | {"quote": passage.text if passage else quote, "quoted_from": "baseline" if passage else None}
