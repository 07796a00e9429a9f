"""What the store hands back. Plain dataclasses, so that listing runs does not import Pydantic."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from design_jury.consensus.errors import NoSuchRun

if TYPE_CHECKING:
    from design_jury.consensus.entries import Decision, Entry, Opening
    from design_jury.consensus.result import Result


@dataclass(frozen=True)
class RunSummary:
    run_id: str
    status: str
    """The result's. Without one: `running` while a live process holds the run, `queued`, or else `incomplete`."""
    reason: str | None
    document: str
    started_at: datetime
    rounds: int
    composite_score: float | None
    cost_usd: float | None

    @property
    def in_progress(self) -> bool:
        return self.status in ("queued", "running")


@dataclass(frozen=True)
class StoredRun:
    opening: Opening
    settings: str
    subject: str | None
    entries: tuple[Entry, ...]
    """Of the latest attempt, without the opening."""
    decisions: tuple[Decision, ...]
    """Of all attempts, each once."""
    result: Result | None


@dataclass(frozen=True)
class TrailEntry:
    attempt: int
    at: datetime
    entry: Entry


def no_such_run(run_id: str) -> NoSuchRun:
    return NoSuchRun(f"There is no run {run_id!r}. `design-jury runs` lists the stored runs.")
