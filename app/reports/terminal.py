"""The text format."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import StringIO

from rich import table as tables
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from design_jury.app.reports.blocks import Card, Report, Section, Table, Tone
from design_jury.app.reports.contents import DISCLAIMER, report
from design_jury.app.reports.escapes import one_line, printable
from design_jury.app.reports.side_by_side import at_a_glance
from design_jury.consensus.result import Result

WIDEST = 110
ROUNDS_IN_A_TABLE = 4
_TONES: dict[Tone, str] = {
    "passed": "green",
    "failed": "red",
    "waiting": "yellow",
    "incomplete": "magenta",
    "personal": "blue",
}
_SEVERITIES = {"critical": "red", "major": "yellow", "minor": "cyan"}
_TITLES = {"warnings": "bold yellow", "errors": "bold magenta"}


def as_text(results: Sequence[Result]) -> str:
    return "".join(f"{line.plain}\n" for line in _Layout(Console(file=StringIO(), width=80)).lines(results))


def sections_as_text(sections: Sequence[Section]) -> str:
    layout = _Layout(Console(file=StringIO(), width=100))
    return "".join(f"{line.plain}\n" for section in sections for line in layout.section(section))


def print_reports(results: Sequence[Result], console: Console) -> None:
    console.print(Text("\n").join(_Layout(console).lines(results)), soft_wrap=True)


class _Layout:
    """Makes finished lines, so that none is padded and a command is never broken."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self.width = min(console.width, WIDEST)

    def lines(self, results: Sequence[Result]) -> Iterator[Text]:
        reports = [report(result) for result in results]
        if summary := at_a_glance(results, reports):
            yield from self.section(replace(summary, passages=()))
        for one in reports:
            if summary:
                yield from (Text("-" * self.width, "dim"), Text())
            yield from self.report(one)
        yield from self.wrapped(_text(DISCLAIMER, "dim"))

    def report(self, one: Report) -> Iterator[Text]:
        yield from self.wrapped(_text(one.verdict.headline, f"bold {_TONES[one.verdict.tone]}"))
        for reason in one.verdict.reasons:
            yield from self.wrapped(_text(reason), "  ")
        yield from self.wrapped(
            _text(f"{one.document}{'' if one.document.endswith(('?', '…', '.')) else '.'} {one.run}.", "dim"), "  "
        )
        yield Text()
        # What each seat said is left to the other formats.
        for section in (part if part.key == "answer" else replace(part, passages=()) for part in one.sections):
            yield from self.section(section) if section else ()

    def section(self, section: Section) -> Iterator[Text]:
        yield from self.wrapped(_text(section.title, _TITLES.get(section.key, "bold")))
        if section.note:
            yield from self.wrapped(_text(section.note), "  ")
        for listing in section.listings:
            if listing.title:
                yield from self.wrapped(_text(f"{listing.title}:"), "  ")
            for item in listing.items:
                yield from self.wrapped(_text(item), "    - " if listing.title else "  - ")
        if section.table:
            for index, table in enumerate(_by_rounds(section.table) if section.key == "scores" else [section.table]):
                yield from [Text()] if index else []
                yield from self.table(table)
        for index, card in enumerate(section.cards):
            yield from [Text()] if index or section.note else []
            yield from self.card(card)
        for line in (line for passage in section.passages for line in passage.text.expandtabs(4).split("\n")):
            indent = " " * min(len(line) - len(line.lstrip(" ")), self.width // 2)
            yield from self.wrapped(Text(printable(line.strip(" "))), f"  {indent}")
        if section.command:
            yield Text("  ") + _text(section.command, "bold")
        yield Text()

    def card(self, card: Card) -> Iterator[Text]:
        severity = _text(card.severity.upper(), "dim" if card.waived else f"bold {_SEVERITIES[card.severity]}")
        yield from self.wrapped(Text.assemble(severity, " ", _text(card.place)), f"{card.number:>3}. ")
        if card.quote:
            yield from self.wrapped(_text(f"“{card.quote}”", "italic"), " " * 5)
        for point in card.points:
            marks = _text(
                f"({'; '.join(point.marks)})" if point.marks else "", "red" if "blocking" in point.marks else ""
            )
            yield from self.wrapped(Text.assemble(_text(point.raised_by, "bold"), " ", marks), " " * 5)
            for label, text in point.facts:
                yield from self.wrapped(_text(text), f"       {label + ':':<9}")

    def table(self, table: Table) -> Iterator[Text]:
        grid = tables.Table(box=None, pad_edge=False, header_style="dim")
        for index, title in enumerate(table.head):
            grid.add_column(_text(title), justify="left" if index < table.text_columns else "right", overflow="fold")
        for row in table.rows:
            grid.add_row(*map(_text, row))
        options = self.console.options.update(width=self.width)
        for segments in self.console.render_lines(Padding(grid, (0, 0, 0, 2), expand=False), options, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            yield _finished(line)

    def wrapped(self, text: Text, lead: str = "") -> Iterator[Text]:
        for index, line in enumerate(text.wrap(self.console, max(self.width - len(lead), 10), overflow="fold")):
            yield _finished(Text.assemble(" " * len(lead) if index else lead, line))


def _by_rounds(scores: Table) -> Iterator[Table]:
    """Each repeats the seat, its gate and its weight."""
    for start in range(3, len(scores.head), ROUNDS_IN_A_TABLE):
        head, *rows = ([*row[:3], *row[start : start + ROUNDS_IN_A_TABLE]] for row in (scores.head, *scores.rows))
        yield Table(head, rows, scores.text_columns)


def _finished(line: Text) -> Text:
    """Folding a long word can leave `::` first on a line, where a CI runner looks for commands."""
    line.rstrip()
    return Text("\\") + line[line.plain.startswith(" ") :] if line.plain.lstrip().startswith("::") else line


def _text(raw: str, style: str = "") -> Text:
    return Text(one_line(raw), style)
