"""`--dry-run`: what a run would use, from the prompts that it would send."""

from collections.abc import Iterator, Sequence

import click

from design_jury.adapters.config.prompts import Prompts
from design_jury.adapters.config.settings import Limits, Settings
from design_jury.adapters.models.catalogue import price_of
from design_jury.adapters.models.naming import is_embedded
from design_jury.adapters.models.tokens import estimate, estimate_messages
from design_jury.app.reports.escapes import inert_json, printable
from design_jury.consensus.entries import Version
from design_jury.consensus.errors import InputError
from design_jury.consensus.ledger import Ledger
from design_jury.consensus.rules import ARCHITECT, MANAGER, Seat
from design_jury.consensus.summary import count
from design_jury.consensus.usage import SeatSpend, Usage, add_up
from design_jury.crew.cases import Case
from design_jury.crew.material import material_for
from design_jury.crew.questions import REVIEW_ROOM, Questions
from design_jury.crew.windows import Window

# Assumptions about what models write, in tokens.
_DRAFT = 1500
_REVISION = 800
_ANSWER = 70
_MANAGER_REPLY = 60
_MANAGER_PROMPT = 450
_MANAGER_GROWTH = 400
_DIGEST = 1200
# Planning counts three bytes to a token to be safe; prose has about four.
_TYPICAL = 0.75


def estimate_usage(settings: Settings, case: Case, rounds: int) -> Usage:
    return add_up(_spends(settings, case, rounds))


def _spends(settings: Settings, case: Case, rounds: int) -> Iterator[SeatSpend]:
    ledger = Ledger(case.opening(settings))
    text = case.design.text if case.design else "Some words. " * (_DRAFT // 3)
    for number in range(1, rounds + 1):
        if number > 1:
            yield _spend(settings, ARCHITECT, 1, estimate(text) + _DIGEST, _REVISION)
        elif case.design is None:
            yield _spend(settings, ARCHITECT, 1, estimate(ledger.opening.document.text) + 150, _DRAFT)
        if len(ledger.versions) < number:
            ledger.append(Version(round=number, text=text))
        yield _spend(settings, MANAGER, 2, 2 * (_MANAGER_PROMPT + _MANAGER_GROWTH * (number - 1)), 2 * _MANAGER_REPLY)
        for seat in ledger.seats:
            yield from _reviews(settings, ledger, seat)


def _reviews(settings: Settings, ledger: Ledger, seat: Seat) -> Iterator[SeatSpend]:
    persona, questions = settings.personas[seat.name], Questions(seat, settings)
    material = material_for(seat.name, ledger, Prompts(settings.prompts))
    window = Window.of(persona, persona.models[0], REVIEW_ROOM)
    overhead = estimate_messages(questions.whole_rubric(material.render((0, 0))))
    # A long original is compared by its changes alone, which are not known yet.
    spans = window.plan(material.text, overhead) if window.fits(2 * overhead) or ledger.round == 1 else [(0, 0)]
    for span in spans:
        shown = material.render(span) if span[1] else "x" * 3 * _DIGEST
        if is_embedded(window.model) and seat.rubric:
            calls = 2 * len(seat.rubric)
            prompt = estimate_messages(questions.choice(shown, seat.rubric[0]))
            yield _spend(settings, seat.name, calls, calls * prompt, 4 * calls)
        else:
            prompt = estimate_messages(questions.whole_rubric(shown))
            yield _spend(settings, seat.name, 1, prompt, _ANSWER * (len(seat.rubric) + 2))


def _spend(settings: Settings, seat: str, calls: int, prompt: int, written: int) -> SeatSpend:
    model, prompt = settings.personas[seat].models[0], int(prompt * _TYPICAL)
    price = price_of(model, settings.prices)
    cost = price.of(prompt, written) if price else None
    return SeatSpend(
        seat=seat, model=model, calls=calls, prompt_tokens=prompt, completion_tokens=written, cost_usd=cost
    )


def print_estimates(settings: Settings, cases: Sequence[Case], format_: str, as_list: bool) -> None:
    if format_ not in ("text", "json"):
        raise InputError("--dry-run prints text or json.")
    estimates, ranges = [], []
    for case in cases:
        rounds = settings.rules.max_rounds if case.revise else 1
        name = case.opening(settings).document.name
        least, most = estimate_usage(settings, case, 1), estimate_usage(settings, case, rounds)
        ranges.append((least, most))
        estimates.append({"document": name, "one_round": least.model_dump(), "all_rounds": most.model_dump()})
        if format_ == "text":
            lines = [f"{name}: an estimate, without retries, tool calls or reused critiques. No model was called."]
            lines += [f"  {spend.seat} ({spend.model}): {_in_words(spend)}" for spend in least.by_seat]
            lines += [f"One round: {_in_words(least)}"] + [f"{rounds} rounds: {_in_words(most)}"] * (rounds > 1)
            click.echo(printable("\n".join(lines)))
    if format_ == "json":
        click.echo(inert_json(estimates if as_list else estimates[0]), nl=False)
    for note in _over_budget(settings.limits, *zip(*ranges, strict=True)):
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


def _in_words(spend: Usage | SeatSpend) -> str:
    cost = "cost unknown" if spend.cost_usd is None else f"${spend.cost_usd:.4f}"
    return f"{count(spend.calls, 'call')}, {spend.prompt_tokens:,} tokens in, {spend.completion_tokens:,} out, {cost}"
