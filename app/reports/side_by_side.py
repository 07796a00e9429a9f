"""The same job on several models."""

from collections.abc import Sequence

from design_jury.app.reports.blocks import Passage, Report, Section, Table
from design_jury.app.reports.contents import overview
from design_jury.app.reports.coverage import cost
from design_jury.consensus.result import Result
from design_jury.consensus.summary import count

_NOTE = "A fallback is a seat that failed, after which another model, code or a stand-in took its place."


def compares_models(results: Sequence[Result]) -> bool:
    return len({result.model for result in results}) > 1


def at_a_glance(results: Sequence[Result], reports: Sequence[Report]) -> Section:
    if not compares_models(results):
        return overview(reports)
    columns = {"Model": [result.model or "" for result in results]}
    if len({result.document for result in results}) > 1:
        columns["Document"] = [result.document for result in results]
    columns["Outcome"] = [one.verdict.label for one in reports]
    words = len(columns)
    if any(result.rounds for result in results):
        scores = [result.rounds[-1].composite_score if result.rounds else None for result in results]
        columns["Score"] = ["–" if score is None else f"{score:g}" for score in scores]
    columns["Fallbacks"] = [str(result.fallbacks) for result in results]
    columns["Calls"] = [f"{result.usage.calls:,}" for result in results]
    columns["Tokens"] = [f"{result.usage.prompt_tokens + result.usage.completion_tokens:,}" for result in results]
    columns["USD"] = [cost(result.usage.cost_usd) for result in results]
    return Section(
        "overview",
        f"{count(len(set(columns['Model'])), 'model')}, side by side",
        _NOTE,
        table=Table(list(columns), list(zip(*columns.values(), strict=True)), words),
        passages=[Passage(r.model or "", r.final_output) for r in results if r.status == "answered"],
    )
