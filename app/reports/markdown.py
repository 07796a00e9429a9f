"""The Markdown format, which always fits in a pull request comment."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from design_jury.app.reports.blocks import Card, Passage, Report, Section, Table
from design_jury.app.reports.contents import DISCLAIMER, report
from design_jury.app.reports.escapes import shortened
from design_jury.app.reports.markdown_text import code_block, inline, lines_block
from design_jury.app.reports.side_by_side import at_a_glance
from design_jury.consensus.result import Result
from design_jury.consensus.summary import count

ROOM = 64_000
"""GitHub takes 65,536 characters. The rest is for the closing lines, and for whatever posts the comment."""
_LONGEST_PASSAGE = 30_000
_KEPT_FIRST = (
    "verdict",
    "warnings",
    "errors",
    "overview",
    "answer",
    "ticket",
    "blocking",
    "scores",
    "findings",
    "waived",
)


@dataclass(frozen=True, eq=False)
class _Piece:
    """What is kept or left out as a whole."""

    text: str
    kind: str
    parent: "_Piece | None" = None
    noun: str = "other line"
    """What to call it if it is left out. Headings have no name."""

    @property
    def rank(self) -> int:
        return _KEPT_FIRST.index(self.kind) if self.kind in _KEPT_FIRST else len(_KEPT_FIRST)


def as_markdown(results: Sequence[Result]) -> str:
    reports = [report(result) for result in results]
    summary = at_a_glance(results, reports)
    pieces = list(_section(replace(summary, passages=()), None, "##")) if summary else []
    pieces += [piece for one in reports for piece in _report(one)]
    kept = _fitting(pieces)
    text = "".join(piece.text for piece in pieces if piece in kept)
    if left_out := Counter(piece.noun for piece in pieces if piece not in kept and piece.noun):
        amounts = ", ".join(count(number, noun) for noun, number in left_out.items())
        text += f"\n**Left out to fit a comment: {amounts}.** `design-jury show ID --format html` has them all.\n"
    return f"{text}\n---\n\n{DISCLAIMER}\n".lstrip()


def _fitting(pieces: list[_Piece]) -> set[_Piece]:
    """The first piece, and the most important others that fit, each with the headings above it."""
    kept = set(pieces[:1])
    room = ROOM - _size(pieces[:1])
    for piece in sorted((piece for piece in pieces[1:] if piece.noun), key=lambda piece: piece.rank):
        needed = [piece]
        while needed[-1].parent and needed[-1].parent not in kept:
            needed.append(needed[-1].parent)
        if (size := _size(needed)) <= room:
            room -= size
            kept.update(needed)
    return kept


def _size(pieces: list[_Piece]) -> int:
    return sum(len(piece.text.encode("utf-16-le")) // 2 for piece in pieces)


def _report(one: Report) -> Iterator[_Piece]:
    subject = f"Question: “{inline(one.document)}”" if one.is_answer else f"Document: {inline(one.document)}."
    paragraphs = [f"## {one.verdict.headline}", f"{subject} {inline(one.run)}."]
    paragraphs[1:1] = map(inline, one.verdict.reasons)
    head = _Piece("".join(f"\n{paragraph}\n" for paragraph in paragraphs), "verdict", noun="verdict")
    yield head
    for section in one.sections:
        yield from _section(section, head, "###")


def _section(section: Section, parent: _Piece | None, level: str) -> Iterator[_Piece]:
    kind = section.key
    note = f"\n{inline(section.note)}\n" if section.note else ""
    noun = "warning" if kind == "warnings" else "other line"
    alone = not (section.listings or section.table or section.cards or section.passages)
    head = _Piece(f"\n{level} {inline(section.title)}\n{note}", kind, parent, noun if alone else "")
    yield head
    for listing in section.listings:
        title = f"\n**{inline(listing.title)}:**\n" if listing.title else ""
        start = _Piece(title + ("\n" if listing.items else ""), kind, head, "" if listing.items else noun)
        yield start
        yield from (_Piece(f"- {inline(item)}\n", kind, start, noun) for item in listing.items)
    if section.table:
        start = _Piece(_table_head(section.table), kind, head, "")
        yield start
        yield from (_Piece(_row(row), kind, start) for row in section.table.rows)
    yield from (_Piece(_card(card), "blocking" if card.blocking else kind, head, "finding") for card in section.cards)
    yield from (_Piece(_passage(passage), kind, head, "passage") for passage in section.passages)
    if section.command:
        yield _Piece(f"\n{code_block(section.command)}\n", "errors", head)


def _table_head(table: Table) -> str:
    figures = len(table.head) - table.text_columns
    return f"\n{_row(table.head)}|{' --- |' * table.text_columns}{' ---: |' * figures}\n"


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(inline, cells))} |\n"


def _passage(passage: Passage) -> str:
    head = [f"**{inline(passage.title)}**"] * bool(passage.title) + [inline(aside) for aside in passage.asides]
    return "".join(f"\n{part}\n" for part in (*head, lines_block(shortened(passage.text, _LONGEST_PASSAGE))))


def _card(card: Card) -> str:
    lines = ["", f"#### {card.number}. {card.severity.capitalize()}: {inline(card.place)}", ""]
    lines += [f"> {inline(card.quote)}", ""] if card.quote else []
    for point in card.points:
        lines.append(f"- {inline(point.raised_by)}" + (f" (**{'; '.join(point.marks)}**)" if point.marks else ""))
        lines += [f"  - **{label}:** {inline(text)}" for label, text in point.facts]
    return "\n".join(lines) + "\n"
