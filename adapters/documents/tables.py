"""HTML tables as Markdown, with every value under its own column's heading."""

import re

from bs4 import Tag

_MAX_SPAN_COLUMNS = 100


def align(group: Tag) -> None:
    """Note on each cell how many columns to its left are taken by merged cells from the rows above."""
    taken_until: dict[int, int] = {}
    for index, row in enumerate(group.find_all("tr", recursive=False)):
        column = 0
        for entry in row.find_all(["td", "th"], recursive=False):
            first = column
            while taken_until.get(column, 0) > index:
                column += 1
            entry["skipped"] = "|" * (column - first)
            width = min(_span(entry, "colspan"), _MAX_SPAN_COLUMNS)
            for covered in range(column, min(column + width, _MAX_SPAN_COLUMNS)):
                taken_until[covered] = index + _span(entry, "rowspan")
            column += width


def cell(entry: Tag, text: str) -> str:
    skipped = " |" * len(entry.get("skipped") or "")
    content = " ".join(text.split()).replace("|", r"\|")
    return f"{skipped} {content}" + " |" * min(_span(entry, "colspan"), _MAX_SPAN_COLUMNS)


def with_rule(text: str) -> str:
    """The rows, with the rule under the first that makes them a table."""
    first = re.search(r"^\|.*\n", text, re.M)
    if first:
        columns = first[0].count("|") - first[0].count(r"\|") - 1
        text = text[: first.end()] + "|" + " --- |" * columns + "\n" + text[first.end() :]
    return text.strip()


def _span(entry: Tag, attribute: str) -> int:
    value = str(entry.get(attribute))
    return int(value) if re.fullmatch(r"[1-9][0-9]{0,4}", value) else 1
