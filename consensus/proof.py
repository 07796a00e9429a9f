"""Rule 1, before the arbiter: which of a seat's claims stand up, and what to send back."""

from dataclasses import dataclass

from design_jury.consensus.critique import Answer, Critique, Remark
from design_jury.consensus.evaluation import Finding
from design_jury.consensus.findings import check_answer, check_remark
from design_jury.consensus.ledger import Ledger
from design_jury.consensus.rules import Seat


@dataclass(frozen=True)
class Proof:
    ledger: Ledger
    seat: Seat

    def is_verified(self, claim: Answer | Remark) -> bool:
        finding = self._checked(claim)
        return finding.verified and finding.answer != "not_applicable"

    def doubts(self, critique: Critique) -> list[str]:
        claims: list[Answer | Remark] = [*critique.checks, *critique.findings]
        return [doubt for claim in claims if (doubt := self._doubt(claim))]

    def _doubt(self, claim: Answer | Remark) -> str | None:
        finding = self._checked(claim)
        name = finding.check or "a finding"
        needs_quote = finding.severity == "critical" or (finding.check and finding.answer != "pass")
        if finding.answer == "not_applicable":
            return None
        if not finding.quoted_from and claim.quote:
            return f"- {name}: {claim.quote[:200]!r} is not a passage of the design."
        if not finding.quoted_from and needs_quote:
            return f"- {name}: it has no quote."
        if wrong := next((citation for citation in claim.citations if not citation.verified), None):
            return f"- {name}: {wrong.quote[:200]!r} is not in the source {wrong.source!r}."
        return f"- {name}: it has no citation." if self.seat.must_cite and not claim.citations else None

    def _checked(self, claim: Answer | Remark) -> Finding:
        if isinstance(claim, Remark):
            return check_remark(self.ledger, self.seat, claim)
        check = next(check for check in self.seat.rubric if check.id == claim.id)
        return check_answer(self.ledger, self.seat, check, claim)
