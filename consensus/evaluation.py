"""What the arbiter makes of a round. These shapes are public: they are the `rounds` of a result."""

from typing import Literal

from design_jury.consensus.critique import AnswerKind, Citation
from design_jury.consensus.record import Record
from design_jury.consensus.rules import Severity
from design_jury.consensus.waivers import Waiver

Status = Literal[
    "consensus_reached",
    "approved_by_human",
    "incomplete",
    "changes_requested",
    "rejected_by_human",
    "escalated_to_human",
    "answered",
]
Reason = Literal[
    "max_rounds",
    "regression",
    "stalled",
    "conflicting_gates",
    "unverified",
    "nothing_to_judge",
    "unread",
    "model_failed",
    "budget",
    "interrupted",
]


class Finding(Record):
    id: str
    """`seat/check`, or `seat/finding-<hash of the quote>` outside the rubric. Stable between runs."""
    seat: str
    check: str | None
    answer: AnswerKind
    severity: Severity
    problem: str = ""
    fix: str = ""
    quote: str = ""
    """The document's own words if they were found, else the reviewer's."""
    line: int | None = None
    verified: bool = False
    quoted_from: Literal["design", "baseline"] | None = None
    """`baseline` is the brief or the original document, which only the requirements seat may quote."""
    end_line: int | None = None
    span: tuple[int, int] | None = None
    """Character offsets in the round's version."""
    section: str | None = None
    section_sha256: str | None = None
    page: int | None = None
    citations: tuple[Citation, ...] = ()
    scored: bool = True
    """False for advice, for a question (a `missing` with no quote) and for a waived finding."""
    blocking: bool = False
    carried_from_round: int | None = None
    """The reviewer let it go, but the text that it quoted then is still there."""
    regression: bool = False
    waiver: Waiver | None = None
    history: Literal["new", "still_open"] | None = None
    """Against the last review of the same document, if there was one."""


class SeatVerdict(Record):
    reviewer_persona: str
    score: float | None
    """None when nothing applied, or the seat abstained."""
    passed_hard_gate: bool
    findings: tuple[Finding, ...] = ()
    passes: tuple[Finding, ...] = ()
    not_applicable: tuple[str, ...] = ()
    weight: float
    hard_gate: bool
    vetoed: bool = False
    """The seat itself answered `passed_hard_gate: false`."""
    abstained: str | None = None
    """Why the seat gave no usable critique."""
    model: str | None = None
    parts: tuple[tuple[int, int], ...] = ()
    """First and last line of each part that the seat read."""
    reused_from: str | None = None
    """The run whose stored critique this is."""


class Round(Record):
    round_number: int
    composite_score: float | None
    """None when nothing applied, or a seat abstained."""
    all_hard_gates_passed: bool
    consensus_reached: bool
    synthesis_summary: str
    critiques: tuple[SeatVerdict, ...]

    @property
    def findings(self) -> list[Finding]:
        return [finding for critique in self.critiques for finding in critique.findings]
