"""What `--dry-run` prints."""

from collections.abc import Iterator, Sequence

import click

from design_jury.adapters.config.settings import Limits, Settings
from design_jury.app.reports.escapes import inert_json, printable
from design_jury.consensus.errors import InputError
from design_jury.consensus.usage import Usage
from design_jury.crew.cases import Case
from design_jury.crew.estimates import estimate_usage, in_words, most_rounds


def print_estimates(jobs: Sequence[tuple[Settings, Case]], format_: str, as_list: bool) -> None:
    if format_ not in ("text", "json"):
        raise InputError("--dry-run prints text or json.")
    estimates, ranges = [], []
    for settings, case in jobs:
        rounds = most_rounds(settings, case)
        name = case.opening(settings).document.name
        least, most = estimate_usage(settings, case, 1), estimate_usage(settings, case, rounds)
        ranges.append((least, most))
        job = {"document": name, "pattern": settings.plan.pattern, "model": settings.model}
        estimates.append(job | {"one_round": least.model_dump(), "all_rounds": most.model_dump()})
        if format_ == "text":
            lines = [f"{name}: an estimate, without retries, tool calls or reused critiques. No model was called."]
            lines += [settings.plan.choice] * bool(settings.plan.choice)
            lines += [f"  {spend.seat} ({spend.model}): {in_words(spend)}" for spend in least.by_seat]
            lines += [f"One round: {in_words(least)}"] + [f"{rounds} rounds: {in_words(most)}"] * (rounds > 1)
            click.echo(printable("\n".join(lines)))
    if format_ == "json":
        click.echo(inert_json(estimates if as_list else estimates[0]), nl=False)
    for note in _over_budget(jobs[0][0].limits, *zip(*ranges, strict=True)):
        click.echo(f"Note: {note}", err=format_ == "json")


def _over_budget(limits: Limits, least: Sequence[Usage], most: Sequence[Usage]) -> Iterator[str]:
    """All the designs share one budget."""
    if limits.max_cost and any(usage.cost_usd is None for usage in most):
        yield "A price is unknown, so the estimate cannot be held against --max-cost."
    for rounds, usages in (("one round", least), ("all rounds", most)):
        tokens = sum(usage.prompt_tokens + usage.completion_tokens for usage in usages)
        cost = sum(usage.cost_usd or 0 for usage in usages)
        over = []
        if limits.max_tokens and tokens > limits.max_tokens:
            over.append(f"{tokens:,} tokens against --max-tokens {limits.max_tokens}")
        if limits.max_cost and cost > limits.max_cost:
            over.append(f"${cost:.4f} against --max-cost {limits.max_cost:g}")
        if over:
            yield f"The estimate for {rounds} is over the budget ({'; '.join(over)}), so the run may stop incomplete."
            return
