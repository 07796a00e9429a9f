"""Two rounds and all reports at ten times 120 KB, read in parts of an 8,192-token window. Replies take no time."""

from harness import Measured, print_table, sandbox
from job import revise

SIZES = {"Three lines": 0, "120 KB": 120_000, "1.2 MB": 1_200_000}
FIGURES = {"Seconds": "seconds", "CPU seconds": "cpu_seconds", "MB": "megabytes"}


def main() -> None:
    runs = [_two_rounds(size) for size in SIZES.values()]
    rows = [_row("Calls", *(len(run.calls) for run in runs))]
    rows += [_row(name, *(getattr(run, figure) for run in runs)) for name, figure in FIGURES.items()]
    print_table(("", *SIZES, "Growth", "Growth above three lines"), rows)


def _two_rounds(size: int) -> Measured:
    with sandbox() as box:
        return revise(box, size, "--model", "gpt-4")


def _row(name: str, tiny: float, large: float, huge: float) -> list[str]:
    ratios = huge / large, (huge - tiny) / (large - tiny)
    return [name, *(f"{round(figure, 1):,g}" for figure in (tiny, large, huge, *ratios))]
