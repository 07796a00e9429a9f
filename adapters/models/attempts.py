"""One request to a provider, and the journal's record of what came of it."""

import threading
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from design_jury.adapters.config.personas import Price
from design_jury.adapters.models.advice import explain
from design_jury.adapters.models.calls import Call, Request
from design_jury.adapters.models.catalogue import facts
from design_jury.adapters.models.completions import read_reply, read_spend, reported
from design_jury.adapters.models.faults import Fault, Kind
from design_jury.adapters.models.json_text import well_formed
from design_jury.adapters.models.pacing import within
from design_jury.adapters.models.routes import Route
from design_jury.adapters.models.tokens import fills_a_window, was_truncated


def attempt(
    key: str, request: Request, route: Route, body: dict[str, Any], prices: Mapping[str, Price], stop: threading.Event
) -> tuple[Call, Fault | None]:
    at, began = datetime.now(UTC), time.monotonic()
    fault = None
    fields: dict[str, Any] = {}
    try:
        completion = well_formed(within(route.timeout, stop, lambda: route.send(body, route.timeout)))
        fields["spend"] = read_spend(completion, request, prices.get(request.model), facts(request.model).price)
        fields["estimated"] = not reported(completion, "prompt_tokens")
        fields |= {"outcome": "replied", "reply": read_reply(completion, request)}
    except Fault as caught:
        fault = caught
        outcome = "too_long" if fault.kind is Kind.TOO_LONG else "failed"
        fields |= {"outcome": outcome, "error": explain(fault, request.model, route), "window": fault.window}
    call = Call(key=key, at=at, seconds=time.monotonic() - began, request=request, **fields)

    if read := _tokens_read(call, route):
        if was_truncated(request, read):
            call = as_truncated(call)
        elif call.reply and call.spend and call.reply.cut_off:
            total = read + call.spend.completion_tokens
            call = _too_long(call, total, "ran out of its window at") if fills_a_window(total) else call
    return call, fault


def may_be_truncated(call: Call, route: Route) -> bool:
    return fills_a_window(_tokens_read(call, route))


def as_truncated(call: Call) -> Call:
    return _too_long(call, call.spend.prompt_tokens if call.spend else 0, "read only")


def pad(body: dict[str, Any]) -> dict[str, Any]:
    *earlier, last = body["messages"]
    return body | {"messages": [*earlier, last | {"content": f"{last['content']}\n" + ". " * 32}]}


def _tokens_read(call: Call, route: Route) -> int:
    """0 where the count says nothing about truncation. llama.cpp refuses what does not fit."""
    telling = call.outcome == "replied" and not (call.estimated or route.dialect.constrained)
    return call.spend.prompt_tokens if telling and call.spend else 0


def _too_long(call: Call, window: int, what: str) -> Call:
    error = f"{call.request.model} {what} {window:,} tokens."
    return call.model_copy(update={"outcome": "too_long", "reply": None, "error": error, "window": window})
