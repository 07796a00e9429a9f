"""One budget for the manager and all workers. Each call reserves its worst case, so parallel calls cannot overrun."""

import math
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from design_jury.adapters.config.personas import Price
from design_jury.adapters.config.settings import Limits, Settings
from design_jury.adapters.models.catalogue import price_of
from design_jury.consensus.errors import BudgetSpent, InputError
from design_jury.consensus.usage import Spend

_LEAST_USEFUL_ROOM = 256
_FREE = Price(input=0, output=0)


def require_prices(settings: Settings, limits: Limits) -> None:
    unknown = [model for model in settings.models if limits.max_cost and not price_of(model, settings.prices)]
    if unknown:
        raise InputError(
            f"--max-cost cannot be kept, because the price of {', '.join(unknown)} is unknown. Give a seat that uses it"
            " `price: {input: ..., output: ...}` in dollars for a million tokens, or use --max-tokens. For `ask`,"
            " prices go under `models` in ask.yaml."
        )


def worst_case(prompt_tokens: int, room: int, price: Price | None) -> Spend:
    """For a call that timed out: the provider may well have finished it, and charged for it."""
    return Spend(prompt_tokens=prompt_tokens, completion_tokens=room, cost_usd=(price or _FREE).of(prompt_tokens, room))


class Budget:
    def __init__(self, limits: Limits, spent: Iterable[Spend] = ()) -> None:
        self.is_limited = bool(limits.max_tokens or limits.max_cost)
        self._limits = limits
        self._tokens: float = limits.max_tokens or math.inf
        self._dollars = limits.max_cost or math.inf
        self._changed = threading.Condition()
        self._reserved: list[tuple[int, float]] = []
        for spend in spent:
            self.charge(spend)

    def charge(self, spend: Spend) -> None:
        with self._changed:
            self._tokens -= spend.prompt_tokens + spend.completion_tokens
            self._dollars -= spend.cost_usd or 0

    @contextmanager
    def reserve(self, prompt_tokens: int, wanted: int, price: Price | None) -> Iterator[int]:
        """Yields how many tokens the reply may take."""
        price = price or _FREE
        with self._changed:
            # Calls in flight seldom use all that they reserved, so wait for them before giving up.
            while (room := self._room(prompt_tokens, wanted, price)) < wanted and self._reserved:
                self._changed.wait()
            if room < min(wanted, _LEAST_USEFUL_ROOM):
                raise BudgetSpent(self._exhausted())
            reservation = (prompt_tokens + room, price.of(prompt_tokens, room))
            self._reserved.append(reservation)
        try:
            yield room
        finally:
            with self._changed:
                self._reserved.remove(reservation)
                self._changed.notify_all()

    def _room(self, prompt_tokens: int, wanted: int, price: Price) -> int:
        tokens = self._tokens - sum(tokens for tokens, _ in self._reserved) - prompt_tokens
        dollars = self._dollars - sum(dollars for _, dollars in self._reserved) - price.of(prompt_tokens, 0)
        affordable = dollars / price.of(0, 1) if price.output else math.copysign(math.inf, dollars)
        return int(max(0, min(wanted, tokens, affordable)))

    def _exhausted(self) -> str:
        tokens, cost = self._limits.max_tokens, self._limits.max_cost
        limits = [f"--max-tokens {tokens}"] * bool(tokens) + [f"--max-cost {cost}"] * bool(cost)
        return f"The next call could exceed the budget ({', '.join(limits)}). Resume with a larger one."
