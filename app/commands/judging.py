"""`run` and `review`."""

import sys
from pathlib import Path
from typing import Any

import click

from design_jury.app.commands import options


@click.command()
@click.argument("brief")
@click.option("--candidates", type=int, metavar="N", help="Write N first drafts, and have the seats vote for one [1].")
@options.deliberation
def run(brief: str, **flags: Any) -> None:
    """Draft a design from a brief, then review and revise it.

    BRIEF is a file, the text itself, or - for standard input.
    """
    from design_jury.app.hearings import hear
    from design_jury.app.intake import read_brief
    from design_jury.crew.cases import Case

    sys.exit(hear([Case(brief=read_brief(brief))], flags))


@click.command()
@click.argument("designs", nargs=-1, required=True, metavar="DESIGN...")
@click.option("--revise", is_flag=True, help="Loop until consensus, and write a revised copy and a diff.")
@click.option("--brief", metavar="BRIEF", help="What the design must do: a file or the text itself.")
@options.deliberation
def review(designs: tuple[str, ...], revise: bool, brief: str | None, **flags: Any) -> None:
    """Judge each design as written, in one round.

    A DESIGN is a file, a folder of them, or - for standard input.
    """
    from design_jury.app.hearings import hear
    from design_jury.app.intake import read_brief, read_designs
    from design_jury.crew.cases import Case

    if [*designs, brief].count("-") > 1:
        raise click.UsageError("Standard input can be read only once.")
    wanted = None if brief is None else read_brief(brief)
    cases = [Case(wanted, design, revise, path) for design, path in read_designs(designs)]
    sys.exit(hear(cases, flags, as_list=len(designs) > 1 or Path(designs[0]).is_dir()))
