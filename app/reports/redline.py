"""The changes between two versions, ready for a page."""

import re
from collections.abc import Iterator

from design_jury.app.reports.changes import hunks, lines_of, stretches
from design_jury.app.reports.margin import Line, Run

LONGEST_COMPARED = 20_000
"""Characters. Comparing word by word is quadratic when the two sides have little in common."""


def changed_lines(before: str, after: str) -> Iterator[list[Line]]:
    """Each hunk of the diff, with the words that changed marked."""
    old, new = lines_of(before), lines_of(after)
    for hunk in hunks(old, new):
        lines: list[Line] = []
        for stretch in hunk:
            gone, come = [old[index] for index in stretch.old], [new[index] for index in stretch.new]
            if stretch.same:
                lines += _numbered([(line, "") for line in come], stretch.new.start, "")
            else:
                removed, added = _changed_words("".join(gone), "".join(come))
                lines += _numbered(removed, stretch.old.start, "removed") + _numbered(added, stretch.new.start, "added")
        yield lines


def _changed_words(before: str, after: str) -> tuple[list[Run], list[Run]]:
    unmarked = [(before, "")], [(after, "")]
    if not (before and after) or len(before) + len(after) > LONGEST_COMPARED:
        return unmarked
    old, new = (re.findall(r"\w+ ?|\W", text) for text in (before, after))
    found = list(stretches(old, new))
    # When most of the text is new, marks on its words would only be noise.
    if 2 * sum(len(one.old) for one in found if one.same) < min(len(old), len(new)):
        return unmarked
    styles = ["" if one.same else "changed" for one in found]
    removed = ["".join(old[one.old.start : one.old.stop]) for one in found]
    added = ["".join(new[one.new.start : one.new.stop]) for one in found]
    return list(zip(removed, styles, strict=True)), list(zip(added, styles, strict=True))


def _numbered(runs: list[Run], skipped: int, style: str) -> list[Line]:
    lines: list[Line] = []
    ended = True
    for text, mark in runs:
        for piece in lines_of(text):
            if ended:
                lines.append(Line(skipped + len(lines) + 1, [], style))
            lines[-1].runs.append((piece.removesuffix("\n"), mark))
            ended = piece.endswith("\n")
    return lines
