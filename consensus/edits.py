"""The architect revises with edits, so that what it does not touch stays byte for byte the same."""

import re
from collections.abc import Iterable


def apply_edits(text: str, edits: Iterable[tuple[str, str]]) -> str:
    """Raises ValueError, with what to tell the architect, unless every edit fits in exactly one place."""
    for find, replacement in edits:
        if not find.strip():
            text = append(text, replacement)
            continue
        # Models re-wrap lines as they copy.
        pattern = re.escape(find) if find in text else r"\s+".join(map(re.escape, find.split()))
        places = list(re.finditer(pattern, text))
        if not places:
            raise ValueError(f"This text is not in the design: {find[:200]!r}. Copy it exactly.")
        if len(places) > 1:
            raise ValueError(f"This text occurs {len(places)} times: {find[:200]!r}. Include more around it.")
        text = text[: places[0].start()] + replacement + text[places[0].end() :]
    return text


def append(text: str, addition: str) -> str:
    if not addition.strip():
        return text
    gap = "" if text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return f"{text}{gap}{addition.strip()}\n" + ("\n" if not gap else "")


def says_the_same(before: str, after: str) -> bool:
    return before.split() == after.split()


def changed_passages(before: str, after: str) -> tuple[str, str]:
    """What went and what came, without what stayed."""
    old, new = _passages(before), _passages(after)
    return "\n\n".join(part for part in old if part not in new), "\n\n".join(part for part in new if part not in old)


def _passages(text: str) -> dict[str, None]:
    """Paragraphs, and of a long one its lines and sentences."""
    return dict.fromkeys(
        passage
        for paragraph in text.split("\n\n")
        for passage in (re.split(r"\n|(?<=[.!?]) |(?<=。)", paragraph) if len(paragraph) > 1500 else [paragraph])
    )
