"""Seconds from the start of the process to the first model request, beside `import crewai`."""

from functools import partial

from harness import IMPORT_CREWAI, Measured, in_turns, middle, print_table, sandbox
from job import revise, through_litellm


def main() -> None:
    with sandbox() as box:
        through_litellm(box, 4000)  # Makes the store, and leaves Python's bytecode cached.
        jobs = {
            "import": partial(box.measure, IMPORT_CREWAI),
            "`LITELLM_BASE_URL`": partial(revise, box, 4000),
            "The same, with a store to create": _first_ever,
            "LiteLLM": partial(through_litellm, box, 4000),
        }
        runs = in_turns(jobs)
    crewai = middle(runs.pop("import"), "seconds")
    waits = {name: middle(each, "until_first_request") for name, each in runs.items()}
    rows = [(name, f"{wait:.2f}", f"{wait / crewai:.2f}") for name, wait in waits.items()]
    print_table(("Route", "Seconds", f"Times `import crewai` ({crewai:.2f} s)"), rows)


def _first_ever() -> Measured:
    with sandbox() as box:
        return revise(box, 4000)
