"""An answer in OpenAI's shapes, whole or in chunks."""

import secrets
import time
from collections.abc import Iterator
from typing import Any

from design_jury.app.gateway.answers import Answer

Json = dict[str, Any]


class Completion:
    def __init__(self, model: str) -> None:
        self._head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": int(time.time()), "model": model}

    def whole(self, answer: Answer) -> Json:
        message = {"role": "assistant", "content": answer.text, "refusal": None}
        choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": _ending(answer)}
        extra = {"usage": _usage(answer), "jury": _jury(answer)}
        return self._head | {"object": "chat.completion", "choices": [choice]} | extra

    def opening(self) -> Json:
        return self._chunk({"role": "assistant", "content": ""})

    def chunks(self, answer: Answer, with_usage: bool) -> Iterator[Json]:
        yield self._chunk({"content": answer.text})
        yield self._chunk({}, _ending(answer)) | {"jury": _jury(answer)}
        if with_usage:
            yield self._chunk({}) | {"choices": [], "usage": _usage(answer)}

    def _chunk(self, delta: Json, ending: str | None = None) -> Json:
        choice = {"index": 0, "delta": delta, "finish_reason": ending}
        return self._head | {"object": "chat.completion.chunk", "choices": [choice]}


def _ending(answer: Answer) -> str:
    return "length" if answer.cut_off else "stop"


def _usage(answer: Answer) -> Json:
    read, written = answer.usage.prompt_tokens, answer.usage.completion_tokens
    tokens = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return tokens | {"cost": answer.usage.cost_usd}


def _jury(answer: Answer) -> Json:
    run = {name: getattr(answer.result, name, None) for name in ("run_id", "status", "reason")}
    return run | {"warnings": list(answer.warnings)}
