"""Read a chat completion, trusting nothing about its shape."""

import json
import math
from typing import Any

from design_jury.adapters.config.personas import Price
from design_jury.adapters.models.calls import Reply, Request
from design_jury.adapters.models.faults import Fault
from design_jury.adapters.models.json_text import decode, without_thoughts
from design_jury.adapters.models.text_tools import calls_in
from design_jury.adapters.models.tokens import estimate, estimate_prompt
from design_jury.adapters.secrets import redact
from design_jury.consensus.document import text_sha256
from design_jury.consensus.usage import SeatSpend

_REASONING_FIELDS = ("reasoning_content", "reasoning_details", "thinking_blocks")
_LEAST_ODDS = -50


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _items(value: Any) -> list[dict[str, Any]]:
    return [_table(item) for item in value] if isinstance(value, list) else []


def reported(completion: dict[str, Any], name: str) -> float | None:
    value = _table(completion.get("usage")).get(name)
    return value if isinstance(value, int | float) and 0 <= value < 1e12 else None


def read_spend(completion: dict[str, Any], request: Request, stated: Price | None, listed: Price | None) -> SeatSpend:
    prompt, written = reported(completion, "prompt_tokens"), reported(completion, "completion_tokens")
    if not prompt and not written:
        prompt, written = estimate_prompt(request), estimate(json.dumps(completion.get("choices")))
    tokens = int(prompt or 0), int(written or 0)
    # A proxy reports a cost of 0 for a model whose price it does not know.
    cost = stated.of(*tokens) if stated else reported(completion, "cost") or (listed.of(*tokens) if listed else None)
    return SeatSpend(
        seat=request.seat,
        model=request.model,
        calls=1,
        prompt_tokens=tokens[0],
        completion_tokens=tokens[1],
        cost_usd=cost,
    )


def read_reply(completion: dict[str, Any], request: Request) -> Reply:
    choice = (_items(completion.get("choices")) or [{}])[0]
    # OpenRouter answers 200 and puts a failure that came later in the body.
    if error := completion.get("error") or choice.get("error"):
        code = _table(error).get("code")
        raise Fault(json.dumps(error), code if isinstance(code, int) else None)
    ending = choice.get("finish_reason")
    if ending in ("content_filter", "error"):
        raise Fault(f"the provider stopped the reply ({ending})")

    message = _table(choice.get("message"))
    content = message.get("content")
    if not isinstance(content, str):
        content = "".join(str(part.get("text", "")) for part in _items(content) if part.get("type") == "text")
    text = redact(content, known=str(request.messages))
    cut_off = ending in ("length", "model_length", "max_tokens")
    calls = (_items(message.get("tool_calls")) or calls_in(text)) if request.tools and not cut_off else []
    if not (without_thoughts(text).strip() or calls or cut_off):
        raise Fault(f"the model refused: {message['refusal']}" if message.get("refusal") else "the reply was empty")
    return Reply(
        text=text,
        tool_calls=tuple(_tool_call(call, f"{len(request.messages)}.{index}") for index, call in enumerate(calls)),
        reasoning={name: message[name] for name in _REASONING_FIELDS if calls and message.get(name)},
        cut_off=cut_off,
        odds=_odds(choice, request.weigh) if request.weigh else {},
    )


def _odds(choice: dict[str, Any], words: tuple[str, ...]) -> dict[str, float]:
    """A word's chance is that of all the tokens that begin it. One that none begins is less likely than any listed."""
    first = (_items(_table(choice.get("logprobs")).get("content")) or [{}])[0]
    tokens = [
        (str(item.get("token")).strip().lower(), math.exp(max(_LEAST_ODDS, min(0, item["logprob"]))))
        for item in _items(first.get("top_logprobs"))
        if isinstance(item.get("logprob"), int | float)
    ]
    if not tokens:
        raise Fault("the reply gave no token probabilities")
    unlisted = min(chance for _, chance in tokens) / math.e
    chances = {word: sum(p for token, p in tokens if token and word.lower().startswith(token)) for word in words}
    return {word: round(math.log(chance or unlisted), 3) for word, chance in chances.items()}


def _tool_call(call: dict[str, Any], place: str) -> dict[str, Any]:
    """In OpenAI's shape, keeping extra fields such as Gemini's thought signature."""
    function = _table(call.get("function"))
    arguments = function.get("arguments")
    arguments = decode(arguments) if isinstance(arguments, str) else arguments
    extra = {name: call[name] for name in ("extra_content", "provider_specific_fields") if call.get(name)}
    return extra | {
        "id": str(call.get("id") or text_sha256(place)[:9]),
        "type": "function",
        "function": {
            "name": str(function.get("name") or "unnamed"),
            "arguments": redact(json.dumps(_table(arguments), sort_keys=True)),
        },
    }
