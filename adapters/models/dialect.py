"""The request body for one model, leaving out what that model has refused."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from design_jury.adapters.config.prompts import Prompts
from design_jury.adapters.models.calls import Request
from design_jury.adapters.models.text_tools import as_plain_turns, call_schema, describe

_NAMED_BY = {
    "tools": r"tool|function",
    "response_format": r"response_format|json",
    "temperature": r"temperature",
    "max_tokens": r"max_tokens",
    "max_completion_tokens": r"max_completion_tokens",
    "system": r"system (?:role|message|prompt)|'system'|developer instruction|roles must alternate",
}
_CAPS = ("max_tokens", "max_completion_tokens")
_LOWEST_CAP = 256
_LIKELIEST_TOKENS = 12
_UNKNOWN_PARAMETER = re.compile(r"unsupported|not support|unknown|unrecogni|not permitted|instead", re.IGNORECASE)
_OUTPUT_LIMIT = re.compile(r"at most (\d+) completion tokens|> (\d+), which is the maximum")


@dataclass(frozen=True)
class Dialect:
    refused: frozenset[str] = frozenset()
    output_limit: int | None = None
    constrained: bool = False
    """llama.cpp, which holds a reply to a schema or a grammar."""

    @property
    def caps_replies(self) -> bool:
        return not self.refused.issuperset(_CAPS)

    def body(self, request: Request, room: int, prompts: Prompts) -> dict[str, Any]:
        messages = [dict(message) for message in request.messages]
        body: dict[str, Any] = {"model": request.model, "temperature": request.temperature}
        schema = request.json_schema
        if request.tools and "tools" not in self.refused:
            body["tools"] = list(request.tools)
        else:
            messages = as_plain_turns(messages)
            if request.tools and not request.tools_are_optional:
                messages[0]["content"] += "\n" + prompts("tools_as_text", tools=describe(request.tools))
                schema = schema or call_schema(request.tools)
        if "system" in self.refused and messages[0]["role"] == "system":
            system = messages.pop(0)
            messages[0]["content"] = f"{system['content']}\n\n{messages[0]['content']}"

        if request.weigh:
            body |= {"logprobs": True, "top_logprobs": _LIKELIEST_TOKENS}
        elif self.constrained and request.choices:
            body["grammar"] = "root ::= " + " | ".join(json.dumps(text, ensure_ascii=False) for text in request.choices)
        elif self.constrained and schema:
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        elif schema is not None and "tools" not in body:
            body["response_format"] = {"type": "json_object"}
        limit = "max_completion_tokens" if "max_tokens" in self.refused else "max_tokens"
        body[limit] = min(room, self.output_limit or room)
        return {name: value for name, value in body.items() if name not in self.refused} | {"messages": messages}

    def after_refusal(self, body: dict[str, Any], error: str) -> "Dialect | None":
        """What to try next, or None when nothing is left to leave out."""
        if self.constrained:
            return None
        if (limit := _OUTPUT_LIMIT.search(error)) and self.output_limit is None:
            return replace(self, output_limit=int(limit[1] or limit[2]))
        sent = [name for name in _NAMED_BY if name in body or name == body["messages"][0]["role"]]
        named = [name for name in sent if re.search(_NAMED_BY[name], error, re.IGNORECASE)]
        # An error that spells a parameter out beats one that only hints at it.
        named.sort(key=lambda name: name not in error)
        suspects = named or [name for name in sent if name in ("tools", "response_format", "temperature")]
        if not suspects:
            return None
        if suspects[0] in _CAPS and not _UNKNOWN_PARAMETER.search(error):
            halved = body[suspects[0]] // 2
            return replace(self, output_limit=halved) if halved >= _LOWEST_CAP else None
        return replace(self, refused=self.refused | {suspects[0]})
