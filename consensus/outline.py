"""A document's sections, found in one pass over its lines."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from design_jury.consensus.document import Markup

MAX_TITLE = 200

Headings = Iterator[tuple[int, str]]
"""The index of each heading's first line, and its title."""

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?:#.*\n)*+[\w\"'-][\w\"' -]*+[:=].*\n(?:.*\n)*?(?:\1|\.\.\.)[ \t]*$", re.M
)
_ATX = re.compile(r" {0,3}#{1,6}[ \t]+(.+)")
_SETEXT = re.compile(r" {0,3}(?:=+|-+)")
_FENCE = re.compile(r"[ \t]*+(?:(?:[-*+]|\d+[.)]) +)?(?:(`{3,}+)[^`]*|(~{3,}+).*)")
_NOT_PARAGRAPH = re.compile(r" {0,3}(?:[-*+]\s|\d+[.)]\s|[>|])")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1++")
_ASCIIDOC_TITLE = re.compile(r"(?:={1,6}|#{1,6})[ \t]+(.+)")
_ASCIIDOC_FENCE = re.compile(r"([-.+/=*_])\1{3,}+$|```")
_NUMBERED = re.compile(r"\d{1,2}(?:\.\d{1,2})*+\.?[ \t]+([^\W\d].*)")


@dataclass(frozen=True)
class Section:
    title: str
    start: int
    end: int


def sections(text: str, markup: Markup) -> list[Section]:
    """Sections that tile the text. Whatever precedes the first heading has the title ""."""
    raw = text.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in raw)]
    front = _FRONT_MATTER.match(text)
    skipped = front[0].count("\n") + 1 if front else 0
    lines = [""] * skipped + [line.rstrip() for line in raw[skipped:]]
    starts = [(offsets[index], title.strip()[:MAX_TITLE]) for index, title in _FINDERS[markup](lines)]
    if not starts or starts[0][0] > 0:
        starts.insert(0, (0, ""))
    ends = [start for start, _ in starts[1:]] + [len(text)]
    return [Section(title, start, end) for (start, title), end in zip(starts, ends, strict=True)]


def _markdown(lines: list[str]) -> Headings:
    fence, in_comment, in_list = "", False, False
    paragraph: int | None = None
    for index, line in enumerate(lines):
        above, paragraph, bare = paragraph, None, line.lstrip()
        if fence:
            fence = "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence
        elif in_comment or bare.startswith("<!--"):
            in_comment = "-->" not in line
        elif opening := _FENCE.fullmatch(line):
            fence = opening[1] or opening[2]
        elif heading := _ATX.match(line):
            in_list = False
            yield index, _unclosed(heading[1], "#")
        elif _SETEXT.fullmatch(line):
            if above is not None:
                yield above, " ".join(part.strip() for part in lines[above:index])
        elif not line or _NOT_PARAGRAPH.match(line):
            in_list = bool(line)
        elif above is not None:
            paragraph = above
        elif not in_list and not line.startswith(("    ", "\t")):
            paragraph = index


def _underlined(lines: list[str]) -> Headings:
    padded = ["", "", *lines, ""]
    last_rule = -1
    for index, title in enumerate(lines):
        before, above, _, rule = padded[index : index + 4]
        if not title or not _ADORNMENT.fullmatch(rule) or _ADORNMENT.fullmatch(title):
            continue
        if len(rule) < min(len(title), 4):
            continue
        if above == rule and index - 1 != last_rule and (not before or index - 2 == last_rule):
            last_rule = index + 1
            yield index - 1, title
        elif not title[0].isspace() and (not above or index - 1 == last_rule):
            last_rule = index + 1
            yield index, title


def _asciidoc(lines: list[str]) -> Headings:
    fence = ""
    for index, line in enumerate(lines):
        if fence:
            fence = "" if line == fence else fence
        elif opening := _ASCIIDOC_FENCE.match(line):
            fence = opening[0]
        elif heading := _ASCIIDOC_TITLE.match(line):
            yield index, _unclosed(heading[1], line[0])


def _plain(lines: list[str]) -> Headings:
    """Plain text has no rules, so take its habits: underlines, hashes, and a short numbered or capital line alone."""
    found = dict(_underlined(lines))
    padded = ["", *lines, ""]
    for index, line in enumerate(lines):
        if padded[index] or len(line) > 80:
            continue
        if heading := _ATX.match(line):
            found[index] = _unclosed(heading[1], "#")
        elif not padded[index + 2] and line[-1:].isalnum() and (_NUMBERED.match(line) or line.isupper()):
            found[index] = line
    yield from sorted(found.items())


def _unclosed(title: str, mark: str) -> str:
    opened = title.rstrip(mark)
    return opened if opened.endswith((" ", "\t")) else title


_FINDERS: dict[Markup, Callable[[list[str]], Headings]] = {
    "markdown": _markdown,
    "rst": _underlined,
    "asciidoc": _asciidoc,
    "text": _plain,
}
