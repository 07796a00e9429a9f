"""Who votes, on what, and what it takes to pass."""

from typing import Literal

from design_jury.consensus.record import Record

Severity = Literal["critical", "major", "minor"]
POINTS: dict[Severity, int] = {"critical": 5, "major": 3, "minor": 1}

MANAGER = "manager"
ARCHITECT = "architect"
REQUIREMENTS = "requirements"


class Check(Record):
    id: str
    severity: Severity
    check: str
    violation: str | None = None


class Seat(Record):
    name: str
    weight: float
    hard_gate: bool = False
    rubric: tuple[Check, ...] = ()
    must_cite: bool = False


class Rules(Record):
    seats: tuple[Seat, ...]
    threshold: float = 88
    max_rounds: int = 3
