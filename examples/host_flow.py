"""Design Jury as one step of your own CrewAI Flow.

MODEL_NAME=... python examples/host_flow.py examples/designs/password-reset.md
"""

import sys
from pathlib import Path

from crewai.flow import Flow, listen, router, start
from pydantic import BaseModel

from design_jury.crew import DesignJury, JuryError


class Proposal(BaseModel):
    path: str = ""
    status: str = ""
    blockers: list[str] = []


class DesignGate(Flow[Proposal]):
    @start()
    async def review(self) -> None:
        result = await DesignJury().areview(Path(self.state.path))
        self.state.status = result.status
        findings = result.rounds[-1].findings if result.rounds else []
        self.state.blockers = [*result.errors, *(f"line {f.line}: {f.problem}" for f in findings if f.blocking)]

    @router(review)
    def route(self) -> str:
        # Name the status that passes. Everything else, an outage included, must not.
        return "passed" if self.state.status == "consensus_reached" else "held"

    @listen("passed")
    def schedule(self) -> str:
        return "Ready to build."

    @listen("held")
    def send_back(self) -> str:
        return "\n".join([f"Held ({self.state.status}).", *self.state.blockers])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        print(DesignGate(tracing=False, suppress_flow_events=True).kickoff(inputs={"path": sys.argv[1]}))
    except JuryError as error:
        sys.exit(f"Error: {error}")
