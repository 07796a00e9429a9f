"""`init` and `check`."""

import shutil
import sys
from typing import Any

import click

from design_jury.app.commands import options
from design_jury.app.project import PROJECT_FOLDER
from design_jury.consensus.errors import InputError


@click.command()
def init() -> None:
    """Copy agents.yaml, tasks.yaml and ask.yaml into design-jury/ here, to edit."""
    from design_jury.adapters.config.agents_file import PRODUCT_AGENTS
    from design_jury.adapters.config.ask_file import PRODUCT_ASK
    from design_jury.adapters.config.tasks_file import PRODUCT_TASKS

    for source in (PRODUCT_AGENTS, PRODUCT_TASKS, PRODUCT_ASK):
        target = PROJECT_FOLDER / source.name
        if target.exists():
            click.echo(f"Kept {target}, which is already there.")
            continue
        try:
            target.parent.mkdir(exist_ok=True)
            shutil.copyfile(source, target)
        except OSError as error:
            raise InputError(f"{target} cannot be written: {error.strerror}.") from error
        click.echo(f"Wrote {target}")
    click.echo("Commands run from this folder now use these files. After editing them, run `design-jury check`.")


@click.command()
@options.jury
@options.timeout
@click.option("--offline", is_flag=True, help="Validate the files, and call no model.")
def check(offline: bool, **flags: Any) -> None:
    """Validate the YAML files, and reach each seat's model with one tiny call."""
    from design_jury.app.checkup import check_up

    sys.exit(0 if check_up(options.chosen(flags), offline) else 1)
