"""The verdict in plain words."""

from datetime import UTC, datetime

from design_jury.app.reports.blocks import Verdict
from design_jury.consensus.entries import Decision
from design_jury.consensus.evaluation import Reason
from design_jury.consensus.result import Result
from design_jury.consensus.summary import count

_STOPPED: dict[Reason | None, str] = {
    "model_failed": "A model gave no usable reply.",
    "budget": "The budget ran out.",
}
_ACTIONS = {"approve": "approved {}", "reject": "rejected {}", "revise": "sent {} back to the architect"}


def verdict(result: Result) -> Verdict:
    figures = [result.rounds[-1].synthesis_summary] if result.rounds else []
    match result.status:
        case "consensus_reached":
            return _consensus(result, figures)
        case "changes_requested":
            reasons = ["The design did not pass as written.", *figures]
            return Verdict("failed", "with changes requested", "Changes requested", reasons)
        case "escalated_to_human":
            why = [result.ticket.why] if result.ticket else []
            return Verdict("waiting", "escalated", "Escalated: a person must decide", why + figures)
        case "answered":
            calls = f"{count(result.usage.calls, 'call')}, {count(result.fallbacks, 'fallback')}."
            return Verdict("personal", "answered", f"Answered by {result.pattern}", [calls])
        case "incomplete" if result.opening.question:
            why = [_STOPPED.get(result.reason, "The run stopped before it had an answer.")]
            return Verdict("incomplete", "incomplete", "No answer: the run is incomplete", why)
        case "incomplete":
            why = [_STOPPED.get(result.reason, "The run stopped before the jury had finished."), "Nothing is approved."]
            return Verdict("incomplete", "incomplete", "No verdict: the run is incomplete", why)
        case "approved_by_human" | "rejected_by_human":
            label = f"{result.status.removesuffix('_by_human')} by a person"
            reasons = [decided(result, decision) for decision in result.decisions[-1:]]
            reasons.append(" ".join(["The jury had not passed it.", *figures]))
            return Verdict("personal", label, f"{label.capitalize()}, not by the jury", reasons)


def _consensus(result: Result, figures: list[str]) -> Verdict:
    rounds = len(result.rounds)
    if result.opening.design is None:
        reason = f"The jury reached consensus in round {rounds} on the design that was drafted from this brief."
        return Verdict("passed", "draft passed", "The drafted design passed", [reason, *figures])
    if result.final_output != result.opening.design.text:
        reason = (
            f"The jury reached consensus in round {rounds}, on the architect's revision. The original is unchanged."
        )
        return Verdict(
            "passed", "passed once revised", "The revision passed, not the file as written", [reason, *figures]
        )
    return Verdict("passed", "passed", "Passed: the jury reached consensus", figures)


def decided(result: Result, decision: Decision) -> str:
    what = _ACTIONS[decision.action].format(version_name(result, decision.round))
    return f"{decision.by} {what} on {moment(decision.at)}" + (f": “{decision.note}”" if decision.note else ".")


def version_name(result: Result, round_number: int) -> str:
    if round_number > 1:
        return f"the revision of round {round_number}"
    return "the design as written" if result.opening.design else "the first draft"


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d at %H:%M} UTC" if time.tzinfo else f"{time:%Y-%m-%d at %H:%M}"
