"""The JSON objects in a reply, among thoughts, code fences and remarks."""

import json
from collections.abc import Iterable
from typing import Any

import json5

_MOST_FALSE_STARTS = 200
_LONGEST_JSON5 = 200_000
_THOUGHTS = (("<think>", "</think>"), ("<thinking>", "</thinking>"))


def without_thoughts(text: str) -> str:
    for opening, closing in _THOUGHTS:
        if text.lstrip().startswith(opening):
            return text.partition(closing)[2]
    return text


def objects(text: str) -> list[dict[str, Any]]:
    return [piece for piece in pieces(text) if isinstance(piece, dict)]


def pieces(text: str) -> list[dict[str, Any] | str]:
    """The objects, and the text between them."""
    text = without_thoughts(text)
    found: list[dict[str, Any] | str] = []
    position = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS:
        start = text.find("{", position)
        between = text[position : start if start >= 0 else None]
        # Some models are primed with the opening tag, so that only the closing one marks a thought.
        for _, closing in _THOUGHTS:
            if closing in between:
                found, between = [], between.rpartition(closing)[2]
        found.append(between)
        if start < 0:
            return found
        end = _closing(text, start)
        value = decode(text[start:end])
        false_starts += value is None
        found.append(text[start:end] if value is None else value)
        position = end or start + 1
    return []


def decode(text: str) -> dict[str, Any] | None:
    """An object in JSON or JSON5. Nothing is repaired, and a key that is given twice is not guessed at."""
    try:
        try:
            value = json.loads(text, strict=False, object_pairs_hook=_unique)
        except json.JSONDecodeError:
            value = json5.loads(text[:_LONGEST_JSON5], object_pairs_hook=_unique)
        return well_formed(value) if isinstance(value, dict) else None
    except (ValueError, RecursionError):
        return None


def well_formed(value: Any) -> Any:
    """Without lone surrogates, which JSON can spell but no file or database can hold."""
    return json.loads(
        json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def _unique(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    pairs = list(pairs)
    if len(value := dict(pairs)) < len(pairs):
        raise ValueError("duplicate key")
    return value


def _closing(text: str, start: int) -> int:
    """The offset after the brace that closes the one at `start`, or 0."""
    depth, quote, escaped = 0, "", False
    for offset in range(start, len(text)):
        character = text[offset]
        if escaped:
            escaped = False
        elif quote:
            escaped, quote = character == "\\", "" if character == quote else quote
        elif character == '"' or (character == "'" and not text[offset - 1].isalnum()):
            quote = character
        elif character in "{}":
            depth += 1 if character == "{" else -1
            if depth == 0:
                return offset + 1
    return 0
