"""Calls and delays of two rounds, when every call takes one second."""

import json
from functools import partial
from importlib.resources import files

from delayed_server import Pace
from harness import Measured, in_turns, middle, print_table, sandbox
from job import revise
from ruamel.yaml import YAML


def main() -> None:
    five = YAML(typ="safe").load((files("design_jury") / "agents.yaml").read_text())
    four = {name: agent for name, agent in five.items() if name != "requirements"}
    runs = in_turns({"Four": partial(_two_rounds, four), "Four, and the requirements gate": partial(_two_rounds, five)})
    rows = [(name, len(each[0].calls), f"{middle(each, 'span'):.2f}") for name, each in runs.items()]
    print_table(("Seats", "Calls", "Delays"), rows)


def _two_rounds(agents: dict) -> Measured:
    with sandbox(Pace(seconds_a_call=1)) as box:
        (box.folder / "jury.yaml").write_text(json.dumps(agents))
        return revise(box, 4000, "--agents", "jury.yaml")
