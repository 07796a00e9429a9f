"""The command line. Commands import what they need when they run, so those that call no model start fast."""

from typing import Any

import click

from design_jury.app import process
from design_jury.app.commands import asking, bench, deciding, history, judging, serving, setup
from design_jury.consensus.errors import InputError, JuryError

INTERRUPTED = 130


class _Jury(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            process.prepare()
            return super().invoke(context)
        except JuryError as error:
            from design_jury.app.reports import printable

            click.echo(f"Error: {printable(str(error))}", err=True)
            context.exit(2 if isinstance(error, InputError) else 1)
        except KeyboardInterrupt:
            context.exit(INTERRUPTED)


@click.group(cls=_Jury, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="design-jury")
def jury() -> None:
    """A jury of specialist agents reviews a software design, and code computes the verdict.

    \b
    Exit status: 0 passed or answered, 1 incomplete, 2 bad input, 3 not passed, 4 escalated to a person.
    """


for command in (
    judging.run,
    judging.review,
    asking.ask,
    asking.plot,
    setup.init,
    setup.check,
    history.runs,
    history.show,
    history.delete,
    history.verify,
    bench.bench,
    deciding.resume,
    deciding.decide,
    deciding.waive,
    serving.serve,
    serving.worker,
    serving.mcp,
):
    jury.add_command(command)
