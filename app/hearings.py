"""Put cases before the jury from the command line, and deliver the results."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from design_jury.adapters.config.settings import Settings, load_settings
from design_jury.adapters.config.waivers_file import load_waivers
from design_jury.adapters.models.budget import Budget, require_prices
from design_jury.app.commands.options import chosen, say_files_in_use
from design_jury.app.estimates import print_estimates
from design_jury.app.outputs import Outputs, print_results
from design_jury.app.progress import live_progress
from design_jury.consensus.errors import StoreError
from design_jury.consensus.result import Result
from design_jury.crew.cases import Case

if TYPE_CHECKING:
    from design_jury.crew.session import Caller

# With several designs an outage outranks everything, since the other statuses would pass for a verdict on all.
_WORST_FIRST = (1, 4, 3, 0)


def hear(cases: Sequence[Case], flags: dict[str, Any], as_list: bool = False) -> int:
    format_, out, dry_run = flags.pop("format_"), flags.pop("out"), flags.pop("dry_run")
    options = chosen(flags)
    settings = load_settings(options, embedded_by_default=True)
    say_files_in_use(options)
    if dry_run:
        print_estimates(settings, cases, format_, as_list)
        return 0
    documents = [document for case in cases for document in (case.brief, case.design) if document]
    outputs = Outputs(out, [Path(document.name) for document in documents], several=as_list)
    if out or as_list:
        settings = settings.model_copy(update={"reports": outputs.place})
    return deliver(judge_all(settings, cases, options.waivers), outputs, format_, as_list)


def judge_all(settings: Settings, cases: Sequence[Case], waivers_file: Path | None) -> list[Result]:
    """One after another, on one budget."""
    waivers = load_waivers(waivers_file) if waivers_file else ()
    require_prices(settings, settings.limits)
    budget = Budget(settings.limits)

    def start(caller: "Caller") -> list[Result]:
        from design_jury.crew import runs

        return [runs.start(settings, replace(case, waivers=waivers), caller, budget) for case in cases]

    return watched(start)


def worst(results: Sequence[Result]) -> Result:
    return min(results, key=lambda result: _WORST_FIRST.index(result.exit_status))


def watched(work: Callable[["Caller"], list[Result]]) -> list[Result]:
    with live_progress() as progress:
        from design_jury.crew.session import Caller

        try:
            return work(Caller(progress))
        except (KeyboardInterrupt, StoreError):
            if progress.run_id:
                progress.notice(f"Stopped. Go on with: design-jury resume {progress.run_id}")
            raise


def deliver(results: Sequence[Result], outputs: Outputs, format_: str, as_list: bool = False) -> int:
    try:
        written = outputs.write(results)
    finally:
        print_results(results, format_, as_list)
    click.echo(written, err=True)
    return worst(results).exit_status
