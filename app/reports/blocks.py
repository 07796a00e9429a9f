"""What a report is made of, whatever its format. The text is raw: each format escapes all of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from design_jury.consensus.rules import Severity

Tone = Literal["passed", "failed", "waiting", "incomplete", "personal"]
Fact = tuple[str, str]
"""A label and its text."""


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    label: str
    headline: str
    reasons: Sequence[str]


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int
    """The columns after these hold figures."""


@dataclass(frozen=True)
class Point:
    """One complaint, and the checks under which seats made it."""

    raised_by: str
    marks: Sequence[str]
    facts: Sequence[Fact]


@dataclass(frozen=True)
class Card:
    """One place in the design, and all that was said against it."""

    number: int
    severity: Severity
    place: str
    quote: str
    points: Sequence[Point]
    gist: str
    """Short enough for a margin."""
    blocking: bool
    waived: bool
    span: tuple[int, int] | None


@dataclass(frozen=True)
class Listing:
    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class Passage:
    """Text that keeps its lines."""

    title: str
    text: str
    asides: Sequence[str] = ()
    failed: bool = False


@dataclass(frozen=True)
class Section:
    """Its parts are shown in this order."""

    key: str
    title: str
    note: str = ""
    listings: Sequence[Listing] = ()
    table: Table | None = None
    cards: Sequence[Card] = ()
    passages: Sequence[Passage] = ()
    command: str = ""

    def __bool__(self) -> bool:
        return bool(self.note or self.listings or self.table or self.cards or self.passages or self.command)


@dataclass(frozen=True)
class Report:
    document: str
    run: str
    verdict: Verdict
    sections: Sequence[Section]
    is_answer: bool = False


def listed(title: str, items: Sequence[str]) -> list[Listing]:
    return [Listing(title, items)] if items else []
