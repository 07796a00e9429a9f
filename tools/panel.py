"""What the manager's tools need of the crew, and what they tell the manager."""

import json
from collections.abc import Callable
from typing import Any, Protocol

from crewai.tools import BaseTool
from pydantic import BaseModel, PrivateAttr

from design_jury.consensus.digest import clipped, must_keep_passing, open_objections
from design_jury.consensus.entries import Decision, Entry
from design_jury.consensus.ledger import Ledger, Step

_TOOL_FOR = {
    Step.DRAFT: "delegate_review",
    Step.REVIEW: "delegate_review",
    Step.ARBITRATE: "consensus_arbiter",
    Step.REVISE: "delegate_revision",
    Step.DONE: None,
}
_MOST_OBJECTIONS = 8


class Panel(Protocol):
    @property
    def ledger(self) -> Ledger: ...

    def record(self, entry: Entry) -> None: ...

    def review(self) -> None:
        """Have the current version reviewed, and drafted first if there is none."""

    def revise(self, guidance: str) -> None:
        """Have the design revised, and the new version reviewed."""

    def attempt(self, step: Callable[[], None]) -> None:
        """Run a step, keeping any error for the crew: CrewAI would hand it to the manager as text."""


class RoundArgument(BaseModel):
    round: int


class PanelTool(BaseTool):
    # Any limit makes CrewAI run the calls of one turn in order, and not on threads.
    max_usage_count: int | None = 1_000_000
    _panel: Panel | None = PrivateAttr(default=None)

    def bind(self, panel: Panel) -> None:
        self._panel = panel

    def _take(self, due: Callable[[Ledger], bool], step: Callable[[Panel], None]) -> str:
        panel = self._panel
        if panel is None:
            raise RuntimeError(f"{self.name} works only during a kickoff.")
        if not due(panel.ledger):
            return json.dumps({"error": "That is not the next step."} | state(panel.ledger))
        panel.attempt(lambda: step(panel))
        return json.dumps(state(panel.ledger), ensure_ascii=False)


def state(ledger: Ledger) -> dict[str, Any]:
    step = ledger.next_step
    facts: dict[str, Any] = {}
    if step is Step.DONE:
        facts = {"status": ledger.outcome[0]}
    elif step is Step.REVISE:
        last = ledger.rounds[-1]
        objections = open_objections(last)[:_MOST_OBJECTIONS]
        facts = {
            "summary": last.synthesis_summary,
            "objections": [f"{finding.id}: {clipped(finding.problem, 160)}" for finding in objections],
            "must_keep_passing": [passed.check for passed in must_keep_passing(last) if passed.severity == "critical"],
        }
        if decisions := ledger.all(Decision):
            facts["a_person_says"] = clipped(decisions[-1].note, 500)
    return facts | {"round": ledger.round, "next": _TOOL_FOR[step]}
