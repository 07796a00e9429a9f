"""`runs`, `show`, `delete` and `verify`. None of them calls a model."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from design_jury.app.commands import options

_UNSETTLED = ("escalated_to_human", "running", "queued")
_STATUSES = (
    *_UNSETTLED,
    "consensus_reached",
    "changes_requested",
    "incomplete",
    "answered",
    "approved_by_human",
    "rejected_by_human",
)


@click.command()
@click.option("--status", type=click.Choice(_STATUSES), metavar="STATUS", help="Such as escalated_to_human.")
@click.option("--limit", type=click.IntRange(min=1), help="Only the newest so many.")
@options.formats("text", "json")
def runs(status: str | None, limit: int | None, format_: str) -> None:
    """List stored runs, newest first."""
    from design_jury.adapters.store import Store
    from design_jury.app.reports.escapes import inert_json, one_line

    found = Store.open().runs(limit, status)
    if format_ == "json":
        click.echo(inert_json([vars(run) | {"started_at": run.started_at.isoformat()} for run in found]), nl=False)
        return
    lines = [f"{'RUN':<12}  {'STARTED':<16}  {'STATUS':<18}  SCORE  DOCUMENT"]
    for run in found:
        score = "-" if run.composite_score is None else f"{run.composite_score:g}"
        started = f"{run.started_at.astimezone():%Y-%m-%d %H:%M}"
        lines.append(f"{run.run_id:<12}  {started}  {run.status:<18}  {score:>5}  {one_line(run.document)}")
    click.echo("\n".join(lines) if found else "No runs.")


@click.command()
@click.argument("run_id", metavar="ID")
@click.option("--trail", is_flag=True, help="The audit trail: every ledger entry and model call, as text or json.")
@options.formats()
def show(run_id: str, trail: bool, format_: str) -> None:
    """Print a stored run's report. The start of an ID is enough."""
    from design_jury.adapters.store import Store
    from design_jury.app.outputs import print_results
    from design_jury.app.trail import audit_trail, result_so_far

    store = Store.open()
    run_id = store.resolve(run_id)
    if trail:
        click.echo(audit_trail(store, run_id, format_), nl=False)
    else:
        print_results([result_so_far(store, run_id)], format_)


@click.command()
@click.argument("run_ids", nargs=-1, metavar="[ID]...")
@click.option("--older-than", type=click.IntRange(0, 36_500), metavar="DAYS", help="Keeps runs that await a decision.")
def delete(run_ids: tuple[str, ...], older_than: int | None) -> None:
    """Delete runs, with their documents, prompts and replies."""
    from design_jury.adapters.store import Store

    if bool(run_ids) == (older_than is not None):
        raise click.UsageError("Give either run IDs or --older-than.")
    store = Store.open()
    doomed = list(dict.fromkeys(store.resolve(run_id) for run_id in run_ids))
    if older_than is not None:
        cutoff = datetime.now(UTC) - timedelta(days=older_than)
        doomed = [run.run_id for run in store.runs() if run.started_at < cutoff and run.status not in _UNSETTLED]
    deleted = store.delete(doomed)
    click.echo(f"Runs deleted: {deleted}.")
    if deleted < len(doomed):
        raise click.ClickException(f"Runs kept, because they are in progress: {len(doomed) - deleted}.")


@click.command()
@click.argument("result", type=options.PATH, metavar="RESULT.json")
@click.option("--document", type=options.PATH, metavar="FILE", help="The file to compare [the one that it names].")
def verify(result: Path, document: Path | None) -> None:
    """Compute a result's verdict again from its receipt, offline, and check the document's hash.

    Exits with 0 if all agrees, whatever the verdict was, and with 3 if not.
    """
    from design_jury.app.verification import verify_file

    sys.exit(0 if verify_file(result, document) else 3)
