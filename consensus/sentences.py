"""A small model cannot copy a quote, so it chooses among the document's own sentences."""

import re
from itertools import takewhile

from design_jury.consensus.quotes import words

_BLOCK = re.compile(r"\n[ \t]*(?=\n)|(?:^|\n)[ \t]*(?:[-*+•]|\d+[.)])[ \t]+|(?:^|\n)[#=]+ [^\n]*|\n(?=\|)")
_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[。！？])")
_FEWEST_WORDS = 3
_LEAST_OPENING = 12


def sentences(text: str) -> list[str]:
    pieces = (piece.strip() for block in _BLOCK.split(text) for piece in _END.split(block))
    return [piece for piece in pieces if len(list(words(piece))) >= _FEWEST_WORDS]


def by_opening(texts: list[str]) -> dict[str, str]:
    """Each text under the shortest opening that tells it from the others: writing it all would cost seconds."""
    flat = {" ".join(text.split()): text for text in reversed(texts)}
    ordered = sorted(flat)
    openings = {}
    for index, text in enumerate(ordered):
        neighbours = ordered[max(0, index - 1) : index] + ordered[index + 1 : index + 2]
        shared = max((_shared_length(text, other) for other in neighbours), default=0)
        length = max(shared + 1, _LEAST_OPENING)
        word_end = text.find(" ", length, length + 20)
        openings[text[: word_end if word_end > 0 else length + 20]] = flat[text]
    return openings


def _shared_length(one: str, other: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
