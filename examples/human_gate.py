"""A Flow that pauses on an escalation, and goes on in another process once a person has decided.

MODEL_NAME=... python examples/human_gate.py start examples/designs/password-reset.md
MODEL_NAME=... python examples/human_gate.py decide FLOW_ID approve|reject|revise NAME NOTE
"""

import json
import sys
from pathlib import Path

from crewai.flow import Flow, HumanFeedbackPending, PendingFeedbackContext, human_feedback, listen, router, start
from crewai.flow.human_feedback import HumanFeedbackResult
from crewai.flow.persistence import SQLiteFlowPersistence
from pydantic import BaseModel

from design_jury.crew import DesignJury, JuryError, Result


class Inbox:
    """Pauses the flow. A real one would also post `context.method_output` where the person will see it."""

    def request_feedback(self, context: PendingFeedbackContext, flow: Flow) -> str:
        raise HumanFeedbackPending(context=context)


class Review(BaseModel):
    path: str = ""
    run_id: str = ""
    status: str = ""
    question: str = ""


class HumanGate(Flow[Review]):
    @start()
    def review(self) -> Result:
        return DesignJury().review(Path(self.state.path), revise=True)

    @router(review)
    def after_review(self, result: Result) -> str:
        return self._route(result)

    # No `emit`: that would have a model interpret the person's words, and an approval must not be a guess.
    @listen("escalated")
    @human_feedback(message="Approve, reject or revise?", provider=Inbox())
    def consult(self) -> str:
        return self.state.question

    @router(consult)
    def after_decision(self, answer: HumanFeedbackResult) -> str:
        return self._route(DesignJury().decide(self.state.run_id, **json.loads(answer.feedback)))

    @listen("settled")
    def report(self) -> str:
        return f"Run {self.state.run_id}: {self.state.status}"

    def _route(self, result: Result) -> str:
        self.state.run_id, self.state.status = result.run_id, result.status
        if result.ticket is None:
            return "settled"
        self.state.question = f"{result.ticket.why} {result.ticket.question}"
        return "escalated"


def main(command: str, subject: str, *decision: str) -> str:
    options = {"persistence": SQLiteFlowPersistence("human-gate.db"), "tracing": False, "suppress_flow_events": True}
    if command == "start":
        outcome = HumanGate(**options).kickoff(inputs={"path": subject})
    else:
        feedback = json.dumps(dict(zip(("action", "by", "note"), decision, strict=True)))
        outcome = HumanGate.from_pending(subject, **options).resume(feedback)
    if isinstance(outcome, HumanFeedbackPending):
        return f"{outcome.context.method_output}\nPaused as flow {outcome.context.flow_id}"
    return outcome


if __name__ == "__main__":
    if (sys.argv[1:2], len(sys.argv)) not in ((["start"], 3), (["decide"], 6)):
        sys.exit(__doc__)
    try:
        print(main(*sys.argv[1:]))
    except JuryError as error:
        sys.exit(f"Error: {error}")
