"""The one way to a model, and the only retry layer."""

import random
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from design_jury.adapters.config.prompts import Prompts
from design_jury.adapters.config.settings import Settings
from design_jury.adapters.embedded import Watcher
from design_jury.adapters.models.advice import explain
from design_jury.adapters.models.budget import Budget
from design_jury.adapters.models.calls import Call, Reply, Request
from design_jury.adapters.models.catalogue import facts, price_of
from design_jury.adapters.models.completions import read_reply, read_spend, reported
from design_jury.adapters.models.faults import Fault, Kind
from design_jury.adapters.models.journal import Journal
from design_jury.adapters.models.json_text import well_formed
from design_jury.adapters.models.pacing import LONGEST_PAUSE, pause, provider_named, within
from design_jury.adapters.models.routes import Route, route_for
from design_jury.adapters.models.tokens import estimate_prompt, fills_a_window, was_truncated
from design_jury.consensus.errors import ModelError, TooLong

MAX_ATTEMPTS = 4
FIRST_BACKOFF = 1.0


class Doorway:
    def __init__(
        self,
        settings: Settings,
        journal: Journal,
        budget: Budget,
        watcher: Watcher,
        warn: Callable[[str], None],
        cancelled: threading.Event,
    ) -> None:
        self.journal = journal
        self._settings = settings
        self._prompts = Prompts(settings.prompts)
        self._budget = budget
        self._watcher = watcher
        self._warn = warn
        self._cancelled = cancelled

    def ask(self, request: Request) -> tuple[str, Reply]:
        """The call's journal key and its reply. Raises ModelError, BudgetSpent or Cancelled."""
        key = self.journal.key(request)
        call = self.journal.finished(key) or self._call(key, request)
        if call.outcome == "too_long":
            raise TooLong(call.error or "", (key,), call.window)
        if call.reply is None:
            raise ModelError(call.error or "", (key,))
        if call.estimated:
            self._warn(f"{request.model} reports no usage, so its tokens are estimates and truncation cannot be seen.")
        return key, call.reply

    def _call(self, key: str, request: Request) -> Call:
        route = route_for(request.model, self._settings.limits, self._watcher)
        provider = provider_named(route.provider)
        price = price_of(request.model, self._settings.prices)
        dialect = provider.dialects.get(request.model, route.dialect)
        failures = 0
        while True:
            backoff = 0.0
            with (
                provider.turn(route.concurrency, self._cancelled),
                self._budget.reserve(estimate_prompt(request), request.max_tokens, price) as room,
            ):
                if not provider.wait_out_pause(self._cancelled):
                    raise ModelError(f"{request.model} is rate limited for over {LONGEST_PAUSE:g} s. Resume later.")
                body = dialect.body(request, room, self._prompts)
                call, fault = self._send(key, request, route, body)
                if fault is None:
                    provider.dialects[request.model] = dialect
                elif fault.kind is Kind.REFUSED and (plainer := dialect.after_refusal(body, fault.text)):
                    dialect, call = plainer, call.model_copy(update={"outcome": "retried"})
                elif fault.kind is Kind.TRANSIENT:
                    backoff = FIRST_BACKOFF * 2**failures * random.uniform(0.75, 1.25)
                    if fault.retry_after is not None or fault.status == 429:
                        provider.hold_off(backoff if fault.retry_after is None else fault.retry_after)
                        backoff = 0
                    if (failures := failures + 1) < MAX_ATTEMPTS:
                        call = call.model_copy(update={"outcome": "retried"})
                self.journal.record(call)
                if call.spend:
                    self._budget.charge(call.spend)
            if call.outcome != "retried":
                return call
            pause(backoff, self._cancelled)

    def _send(self, key: str, request: Request, route: Route, body: dict[str, Any]) -> tuple[Call, Fault | None]:
        at, began = datetime.now(UTC), time.monotonic()
        fault = None
        fields: dict[str, Any] = {}
        try:
            completion = well_formed(within(route.timeout, self._cancelled, lambda: route.send(body, route.timeout)))
            stated = self._settings.prices.get(request.model)
            fields["spend"] = spend = read_spend(completion, request, stated, facts(request.model).price)
            fields["estimated"] = not reported(completion, "prompt_tokens")
            reply = read_reply(completion, request)
            total = spend.prompt_tokens + spend.completion_tokens
            # llama.cpp refuses what does not fit; other servers may cut it short in silence.
            if not (route.dialect.constrained or fields["estimated"]) and was_truncated(request, spend.prompt_tokens):
                error = f"{request.model} read only {spend.prompt_tokens:,} tokens of the prompt."
                fields |= {"outcome": "too_long", "error": error, "window": spend.prompt_tokens}
            elif reply.cut_off and fills_a_window(total):
                error = f"{request.model} ran out of its window at {total:,} tokens."
                fields |= {"outcome": "too_long", "error": error, "window": total}
            else:
                fields |= {"outcome": "replied", "reply": reply}
        except Fault as caught:
            fault = caught
            outcome = "too_long" if fault.kind is Kind.TOO_LONG else "failed"
            fields |= {"outcome": outcome, "error": explain(fault, request.model, route), "window": fault.window}
        return Call(key=key, at=at, seconds=time.monotonic() - began, request=request, **fields), fault
