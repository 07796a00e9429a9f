"""The action's two steps."""

import os
from contextlib import suppress

from design_jury.app import process
from design_jury.app.gate.changes import find_changes
from design_jury.app.gate.comment import keep_comment
from design_jury.app.gate.job import Job, wants_comment
from design_jury.app.gate.outcome import Outcome, nothing_changed
from design_jury.consensus.errors import InputError


def look() -> int:
    """Ends the check if nothing changed. Otherwise it sets no status, and `review` does the rest, errors included."""
    job = Job.current()
    with suppress(InputError):
        wants_comment()
        changes = find_changes(job)
        if not changes.files:
            return _end(job, nothing_changed(changes.any_match))
    return 0


def review() -> int:
    os.environ["PYTHON_DOTENV_DISABLED"] = "1"
    process.prepare()

    from design_jury.app.gate.check import check

    job = Job.current()
    return _end(job, check(job))


def _end(job: Job, outcome: Outcome) -> int:
    outcome.publish()
    keep_comment(job, outcome)
    return outcome.exit_code
