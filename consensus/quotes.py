"""Rule 1: find a quote in a text, allowing for whitespace and markup, and say where it is."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from design_jury.consensus.document import Markup, text_sha256
from design_jury.consensus.outline import Section, sections

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"
"""Scripts written without spaces, in which a quote may start at any character."""
_TAGS = "a|b|i|u|p|em|strong|code|kbd|br|span|div|sub|sup|ul|ol|li|table|tr|td|th"
_TOKEN = re.compile(
    rf"\]\([^()\s]{{0,500}}\)|</?(?:{_TAGS})\b[^<>]{{0,300}}>|&[a-z]{{2,6}};"
    rf"|(?P<word>\d+(?:\.\d+)+|[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0300-\u036f])+|<|!=)"
)
# A lone short word is in almost any text, so finding it proves nothing.
_SHORTEST_LONE_WORD = 8


def words(text: str) -> Iterator[tuple[str, int, int]]:
    """Each word, folded for comparison, with its offsets."""
    for match in _TOKEN.finditer(text):
        if word := match["word"]:
            yield unicodedata.normalize("NFKC", word).casefold(), match.start(), match.end()


def folded(text: str) -> str:
    return "".join(word for word, _, _ in words(text))


@dataclass(frozen=True)
class Passage:
    text: str
    start: int
    end: int


class IndexedText:
    def __init__(self, text: str, markup: Markup = "markdown") -> None:
        self.text = text
        self.markup: Markup = markup

    @cached_property
    def _index(self) -> "tuple[str, array[int], array[int], array[int]]":
        pieces: list[str] = []
        bounds, starts, ends = array("q", [0]), array("q"), array("q")
        for word, start, end in words(self.text):
            pieces.append(word)
            bounds.append(bounds[-1] + len(word))
            starts.append(start)
            ends.append(end)
        return "".join(pieces), bounds, starts, ends

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    @cached_property
    def _sections(self) -> list[Section]:
        return sections(self.text, self.markup)

    def find(self, quote: str, after: int = 0) -> Passage | None:
        """The first place at or after `after` that says `quote`, else the first place of all."""
        wanted = [word for word, _, _ in words(quote)]
        needle = "".join(wanted)
        if len(wanted) < 2 and len(needle) < _SHORTEST_LONE_WORD:
            return None
        joined, bounds, starts, ends = self._index
        at = joined.find(needle, bounds[bisect_left(starts, after)])
        while at >= 0:
            first, last = bisect_left(bounds, at), bisect_left(bounds, at + len(needle))
            if bounds[first] == at and bounds[last] == at + len(needle):
                return self._passage(quote.strip(), starts[first], ends[last - 1])
            at = joined.find(needle, at + 1)
        return self.find(quote) if after else None

    def __contains__(self, quote: str) -> bool:
        return self.find(quote) is not None

    def _passage(self, quote: str, start: int, end: int) -> Passage:
        # An exact quote keeps the punctuation at its ends.
        exact = self.text.find(quote, max(0, end - len(quote)), start + len(quote))
        if exact >= 0:
            start, end = exact, exact + len(quote)
        return Passage(self.text[start:end], start, end)

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def section(self, offset: int) -> Section:
        return self._sections[bisect_right(self._sections, offset, key=lambda section: section.start) - 1]

    def section_sha256(self, passage: Passage) -> str:
        """A hash of the sections that hold the passage, which re-wrapping them does not change."""
        text = self.text[self.section(passage.start).start : self.section(passage.end - 1).end]
        return text_sha256(" ".join(text.split()))
