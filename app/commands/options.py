"""Flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from design_jury.adapters.config.settings import Options

F = TypeVar("F", bound=Callable[..., Any])
PROJECT_FOLDER = Path("design-jury")
PATH = click.Path(path_type=Path, readable=False)


def _together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def formats(*names: str) -> Callable[[F], F]:
    kinds = click.Choice(names or ("text", "json", "markdown", "html", "sarif"), case_sensitive=False)
    return click.option("--format", "format_", type=kinds, default="text", help="What goes to standard output.")


out = click.option("--out", type=PATH, metavar="DIR", help="Where to write the reports [design-jury-out/ID].")
waivers = click.option("--waivers", type=PATH, metavar="FILE", help="Accepted findings [design-jury/waivers.yaml].")
timeout = click.option("--timeout", type=float, metavar="SECONDS", help="For one call [300].")
limits = _together(
    click.option("--max-tokens", type=int, help="Budget in tokens, for all agents together."),
    click.option("--max-cost", type=float, metavar="USD", help="Budget in dollars, for all agents together."),
    timeout,
    click.option("--max-concurrency", type=int, help="Calls at once to one provider [8]."),
)
jury = _together(
    click.option("--agents", type=PATH, metavar="FILE", help="Who sits on the jury [design-jury/agents.yaml]."),
    click.option("--tasks", type=PATH, metavar="FILE", help="Prompts and limits [design-jury/tasks.yaml]."),
    click.option("--model", help="For every seat without an `llm` [MODEL_NAME, else the embedded model]."),
    click.option("--evidence", type=PATH, metavar="DIR", help="Approved sources that reviewers may cite."),
    waivers,
)
deliberation = _together(
    jury,
    click.option("--threshold", type=float, help="The composite score to reach [88]."),
    click.option("--max-rounds", type=int, help="Review rounds before a person is asked [3]."),
    limits,
    click.option("--fresh", is_flag=True, help="Ask every seat again, even for a request that it has answered."),
    click.option("--dry-run", is_flag=True, help="Estimate calls, tokens and cost, and call nothing."),
    out,
    formats(),
)


def chosen(flags: dict[str, Any]) -> "Options":
    """A file that no flag names is taken from the folder that `init` made here, if it is there."""
    from design_jury.adapters.config.settings import Options, checked

    for name in ("agents", "tasks", "waivers"):
        if flags.get(name) is None and (PROJECT_FOLDER / f"{name}.yaml").exists():
            flags = flags | {name: PROJECT_FOLDER / f"{name}.yaml"}
    return checked(Options, **flags)
