"""Token counts without a tokenizer: a generous estimate to plan with, and a floor to catch silent truncation."""

import json
import re
from collections.abc import Iterable

from design_jury.adapters.models.calls import Message, Request
from design_jury.consensus.quotes import UNSPACED

_SMALLEST_WINDOW = 256
_USUAL_WINDOWS = [2**power for power in range(11, 21)]
_UNSPACED = re.compile(f"[{UNSPACED}]")


def estimate(text: str) -> int:
    return len(text.encode(errors="replace")) // 3 + 1


def estimate_messages(messages: Iterable[Message]) -> int:
    return sum(8 + estimate(f"{message.get('content') or ''}{message.get('tool_calls', '')}") for message in messages)


def estimate_prompt(request: Request) -> int:
    return estimate_messages(request.messages) + estimate(json.dumps(request.tools))


def fills_a_window(tokens: int) -> bool:
    """Ollama cuts a prompt to exactly its window, or to half of it plus two."""
    return any(abs(tokens - window) <= 2 for window in _USUAL_WINDOWS)


def was_truncated(request: Request, reported: int) -> bool:
    text = " ".join(str(message.get("content") or "") for message in request.messages)
    # No tokenizer spends less than this on a word, or on a Chinese or Japanese character.
    floor = 0.8 * len(text.split()) + 0.4 * len(_UNSPACED.findall(text))
    if reported < _SMALLEST_WINDOW:
        # No model has so small a window: the server is not counting, which matters once a window could be full.
        return reported > 0 and floor > _USUAL_WINDOWS[0] / 2
    return reported < floor
