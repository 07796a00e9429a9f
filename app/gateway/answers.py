"""A run's result as a chat answer. A run with no verdict is an error, never a completion."""

from contextlib import suppress
from dataclasses import dataclass

from design_jury.app.reports import render
from design_jury.app.service.desk import Desk
from design_jury.app.trail import result_so_far
from design_jury.consensus.errors import BudgetSpent, Cancelled, JuryError, ModelError, StoreError
from design_jury.consensus.result import Result
from design_jury.consensus.usage import Spend
from design_jury.crew.session import Caller

POLL_SECONDS = 0.25
_STOPPED: dict[str | None, type[JuryError]] = {"budget": BudgetSpent, "model_failed": ModelError}


@dataclass(frozen=True)
class Answer:
    text: str
    usage: Spend
    result: Result | None = None
    cut_off: bool = False
    warnings: tuple[str, ...] = ()


def wait_for(desk: Desk, run_id: str, caller: Caller, cancel_as: str | None) -> Result:
    """If the caller leaves, the run is cancelled in that name. It waits out an outage of the store."""
    while not caller.cancelled.wait(POLL_SECONDS):
        with suppress(StoreError):
            if not desk.store.summary(run_id).in_progress:
                return _finished(result_so_far(desk.store, run_id))
    if cancel_as:
        desk.cancel(run_id, cancel_as)
    raise Cancelled("The caller left.")


def answer_of_run(desk: Desk, run_id: str, caller: Caller, cancel_as: str | None) -> Answer:
    result = wait_for(desk, run_id, caller, cancel_as)
    if result.opening.question:
        text = result.final_output
    else:
        text = render([result], "markdown") + ("" if result.opening.design else f"\n---\n\n{result.final_output}")
    return Answer(text, result.usage, result, warnings=result.warnings)


def _finished(result: Result) -> Result:
    if result.status == "incomplete":
        raise _STOPPED.get(result.reason, Cancelled)(" ".join([f"Run {result.run_id} is incomplete.", *result.errors]))
    return result
