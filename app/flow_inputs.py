"""`crewai run --inputs` as a command line."""

import os
import signal
from pathlib import Path
from typing import Any, NoReturn

from design_jury.app.cli import jury

EXAMPLE = Path(__file__).parents[1] / "examples" / "briefs" / "gift-cards.md"


def arguments(inputs: dict[str, Any]) -> list[str]:
    """Each input other than `brief` and `design` is the flag of that name."""
    flags = dict(inputs)
    if "design" in flags:
        command, subject = "review", flags.pop("design")
        flags.setdefault("revise", True)
    else:
        command, subject = "run", flags.pop("brief", os.path.relpath(EXAMPLE.resolve()))
    options = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in flags.items()
        if value is not False and value is not None
    ]
    return [command, *options, "--", str(subject)]


def run_flow(inputs: dict[str, Any]) -> NoReturn:
    # The flow's event loop takes the first Ctrl-C for itself, and acts on it only when the run is over.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    jury.main(arguments(inputs), prog_name="design-jury")
