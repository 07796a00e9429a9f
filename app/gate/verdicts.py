"""The review that the action and the hook share. Unlike the command line, it never picks the embedded model."""

from collections.abc import Sequence
from pathlib import Path

from design_jury.adapters.config.settings import Options, load_settings
from design_jury.adapters.config.waivers_file import load_waivers
from design_jury.adapters.documents import read_document
from design_jury.adapters.models.budget import Budget
from design_jury.app.hearings import watched
from design_jury.consensus.result import Result
from design_jury.crew.cases import Case

NO_VERDICT = "The review did not finish. This is no verdict on the design."
_WORST_FIRST = (1, 4, 3, 0)


def judge(paths: Sequence[Path], options: Options) -> list[Result]:
    settings = load_settings(options, embedded_by_default=False)
    waivers = load_waivers(options.waivers) if options.waivers else ()
    cases = [Case(design=read_document(path), revise=False, path=path, waivers=waivers) for path in paths]
    budget = Budget(settings.limits)

    from design_jury.crew import runs

    return watched(lambda caller: [runs.start(settings, case, caller, budget) for case in cases])


def worst(results: Sequence[Result]) -> Result:
    return min(results, key=lambda result: _WORST_FIRST.index(result.exit_status))
