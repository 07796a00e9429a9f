"""`resume`, `decide` and `waive`."""

import sys
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from design_jury.app import project
from design_jury.app.commands import options

if TYPE_CHECKING:
    from design_jury.adapters.config.settings import Limits
    from design_jury.app.outputs import Outputs
    from design_jury.consensus.result import Result


def _outputs(run_id: str, out: Path | None) -> "Outputs":
    from design_jury.adapters.config.settings import Settings
    from design_jury.adapters.store import Store
    from design_jury.app.outputs import Outputs, is_still_for

    store = Store.open()
    stored = store.load(store.resolve(run_id))
    names = [stored.subject, stored.opening.document.name, stored.opening.brief and stored.opening.brief.name]
    inputs, place = [Path(name) for name in names if name], Settings.model_validate_json(stored.settings).reports
    if out is None and place and is_still_for(stored.opening, place):
        return Outputs(Path(place.folder), inputs, place.several)
    return Outputs(out, inputs)


def _day(typed: str) -> date:
    try:
        return datetime.strptime(typed, "%Y-%m-%d").date()
    except ValueError:
        raise ValueError(f"{typed!r} is not a date written as YYYY-MM-DD.") from None


def _go_on(run_id: str, limits: "Limits") -> list["Result"]:
    from design_jury.app.hearings import watched
    from design_jury.crew import runs

    return watched(lambda caller: [runs.resume(run_id, limits, caller)])


@click.command()
@click.argument("run_id", metavar="ID")
@options.limits
@options.out_again
@options.formats()
def resume(run_id: str, out: Path | None, format_: str, **flags: Any) -> None:
    """Go on with an incomplete run, without repeating a finished call."""
    from design_jury.adapters.config.settings import Limits, checked
    from design_jury.app.hearings import deliver

    limits, outputs = checked(Limits, **flags), _outputs(run_id, out)
    sys.exit(deliver(_go_on(run_id, limits), outputs, format_))


@click.command()
@click.argument("run_id", metavar="ID")
@click.argument("action", type=click.Choice(["approve", "reject", "revise"], case_sensitive=False))
@click.option("--by", required=True, metavar="NAME", help="Who decides.")
@click.option("--note", required=True, help="Why. With revise, the guidance for the architect.")
@click.option("--max-rounds", type=int, help="With revise, how many more rounds [the run's limit].")
@options.limits
@options.out_again
@options.formats()
def decide(
    run_id: str, action: Any, by: str, note: str, max_rounds: int | None, out: Path | None, format_: str, **flags: Any
) -> None:
    """Settle a run that was escalated, or whose design did not pass."""
    from design_jury.adapters.config.settings import Limits, checked
    from design_jury.app.hearings import deliver
    from design_jury.crew.decisions import record_decision

    limits, outputs = checked(Limits, **flags), _outputs(run_id, out)
    result = record_decision(run_id, action, by, note, max_rounds)
    sys.exit(deliver(_go_on(run_id, limits) if action == "revise" else [result], outputs, format_))


@click.command()
@click.argument("run_id", metavar="ID")
@click.argument("finding")
@click.option("--reason", required=True, help="Why the finding is accepted.")
@click.option("--owner", required=True, metavar="NAME", help="Who answers for that.")
@click.option("--expires", type=_day, metavar="YYYY-MM-DD", help="Its last day (UTC).")
@click.option("--line", type=int, help="Which one, if the check failed in several places.")
@options.waivers
def waive(
    run_id: str, finding: str, reason: str, owner: str, expires: date | None, line: int | None, waivers: Path | None
) -> None:
    """Accept a run's FINDING, such as security/session-expiry, by adding it to the waivers file."""
    from design_jury.adapters.config.waivers_file import add_waiver
    from design_jury.app.reports import printable
    from design_jury.app.waiving import waiver_for

    waiver = waiver_for(run_id, finding, line, reason, owner, expires)
    path = waivers or project.find("waivers")
    if path is None:
        options.note_passed_over(["waivers"])
        path = project.project_file("waivers")
    add_waiver(path, waiver)
    section = f"the section “{waiver.section}”" if waiver.section else "the text"
    click.echo(printable(f"Waived {waiver.check} in {path}, until {section} of {waiver.document} changes. Commit it."))
