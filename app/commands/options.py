"""Flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from design_jury.app import project

if TYPE_CHECKING:
    from design_jury.adapters.config.settings import Options

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def formats(*names: str) -> Callable[[F], F]:
    kinds = click.Choice(names or ("text", "json", "markdown", "html", "sarif"), case_sensitive=False)
    return click.option("--format", "format_", type=kinds, default="text", help="What goes to standard output.")


out = click.option("--out", type=PATH, metavar="DIR", help="Where to write the reports [design-jury-out/ID].")
out_again = click.option("--out", type=PATH, metavar="DIR", help="Where to write the reports [where the run did].")
waivers = click.option("--waivers", type=PATH, metavar="FILE", help="Accepted findings [design-jury/waivers.yaml].")
timeout = click.option("--timeout", type=float, metavar="SECONDS", help="For one call [300].")
limits = together(
    click.option("--max-tokens", type=int, help="Budget in tokens, for all agents together."),
    click.option("--max-cost", type=float, metavar="USD", help="Budget in dollars, for all agents together."),
    timeout,
    click.option("--max-concurrency", type=int, help="Calls at once to one provider [8]."),
)
panel = together(
    click.option("--agents", type=PATH, metavar="FILE", help="Who sits on the jury [design-jury/agents.yaml]."),
    click.option("--tasks", type=PATH, metavar="FILE", help="Prompts and limits [design-jury/tasks.yaml]."),
    click.option("--model", help="For every seat without an `llm`; A,B compares two [MODEL_NAME, else embedded]."),
    click.option("--evidence", type=PATH, metavar="DIR", help="Approved sources that reviewers may cite."),
)
jury = together(panel, waivers)
rules = together(
    click.option("--threshold", type=float, help="The composite score to reach, out of 100 [88]."),
    click.option("--max-rounds", type=int, help="Review rounds before a person is asked [3]."),
)
dry_run = click.option("--dry-run", is_flag=True, help="Estimate calls, tokens and cost, and call nothing.")
deliberation = together(
    jury,
    click.option("--pattern", type=click.Choice(["jury", "graph"]), help="graph is a Flow with no manager [jury]."),
    rules,
    limits,
    click.option("--fresh", is_flag=True, help="Ask every seat again, even for a request that it has answered."),
    dry_run,
    out,
    formats(),
)


def chosen(flags: dict[str, Any]) -> "Options":
    """A file that no flag names is taken from the folder that `init` made here, if it is there."""
    from design_jury.adapters.config.settings import Options, checked

    files = {name: flags.get(name) or project.find(name) for name in project.OPTIONS}
    note_passed_over([name for name, path in files.items() if path is None and name in flags])
    return checked(Options, **flags | files)


def note_passed_over(names: list[str]) -> None:
    if missed := {name: path for name in names if (path := project.passed_over(name))}:
        flags = " ".join(f"--{name} {path}" for name, path in missed.items())
        where = f"only {project.PROJECT_FOLDER}/ in the current folder is read"
        click.echo(f"Note: YAML nearby is not in use, since {where}. To use it, add: {flags}", err=True)


def say_files_in_use(options: "Options") -> None:
    from design_jury.app.reports import printable

    files = [
        str(getattr(options, name)) if name in options.model_fields_set else f"the built-in {name}.yaml"
        for name in project.OPTIONS
        if getattr(options, name)
    ]
    click.echo(printable(f"Using {', '.join(files[:-1])} and {files[-1]}."), err=True)
