"""`ask` and `plot`."""

import shutil
import sys
from pathlib import Path
from typing import Any

import click

from design_jury.app import project
from design_jury.app.commands import options
from design_jury.consensus.errors import InputError

_PATTERNS = ("auto", "single", "reflect", "debate", "vote", "board", "fusion", "moa", "council", "graph")


@click.command()
@click.argument("question")
@click.option("--pattern", type=click.Choice(_PATTERNS), metavar="NAME", help=f"{', '.join(_PATTERNS)} [auto].")
@click.option("--panel", metavar="MODEL,...", help="Who answers. It may repeat a model [--model, as often as needed].")
@click.option("--judge", metavar="MODEL", help="Who compares, ranks and sums up [the panel's first].")
@click.option("--chair", metavar="MODEL", help="Who writes the synthesis [the judge].")
@click.option("--preset", metavar="NAME", help="Defaults from ask.yaml, such as general-high or general-budget.")
@click.option("--rounds", type=int, help="The most rounds of debate [2], council [2] or fusion [1]; moa's layers [2].")
@click.option("--method", type=click.Choice(["borda", "majority"]), help="How a vote is counted [borda].")
@click.option("--weights", metavar="N,...", help="Of the members' ballots in a vote [1 each].")
@click.option("--blend", is_flag=True, default=None, help="Merge the best two answers of a vote.")
@click.option("--web", is_flag=True, default=None, help="Let the members of a fusion search and fetch.")
@click.option("--max-tool-calls", type=int, help="With --web, for each member [8; at most 16].")
@click.option("--max-words", type=int, help="For each answer [120 on the embedded model, else no limit].")
@click.option("--seed", type=int, help="For the order in which answers are shown, and for lots [0].")
@click.option("--model", help="Without --panel; A,B compares two [MODEL_NAME, else the embedded model].")
@click.option("--config", type=options.PATH, metavar="FILE", help="Personas and presets [design-jury/ask.yaml].")
@click.option("--tasks", type=options.PATH, metavar="FILE", help="Prompts [design-jury/tasks.yaml].")
@options.limits
@options.dry_run
@options.out
@options.formats("text", "json", "markdown", "html")
def ask(question: str, **flags: Any) -> None:
    """Answer an open question with one model, or with a panel.

    QUESTION is the text itself, a file, or - for standard input.
    """
    from design_jury.adapters.config.ask_options import AskOptions
    from design_jury.adapters.config.ask_settings import load_ask_settings
    from design_jury.adapters.config.settings import checked, for_each_model
    from design_jury.app.hearings import Delivery, hold
    from design_jury.app.intake import read_question
    from design_jury.crew.cases import Case

    document, delivery = read_question(question), Delivery.taken_from(flags)
    flags["config"] = flags["config"] or project.find("ask")
    asking = checked(AskOptions, **{name: flags.pop(name) for name in AskOptions.model_fields})
    chosen = options.chosen(flags)
    each = for_each_model(chosen, lambda one: load_ask_settings(one, asking, document.text, embedded_by_default=True))
    sys.exit(hold([(settings, Case.asking(document, settings)) for settings in each], chosen.waivers, delivery))


@click.command()
@click.option("--out", type=options.PATH, metavar="DIR", default="design-jury-out/graph", show_default=True)
def plot(out: Path) -> None:
    """Draw the Flow of --pattern graph, as CrewAI's interactive page."""
    from design_jury.crew.patterns import graph

    page = Path(graph.plot())
    try:
        shutil.copytree(page.parent, out, dirs_exist_ok=True)
    except OSError as error:
        raise InputError(f"{out} cannot be written. Choose a folder with --out.") from error
    finally:
        shutil.rmtree(page.parent)
    click.echo(out / page.name)
