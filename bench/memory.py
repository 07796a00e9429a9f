"""Peak memory of two rounds on 40 KB, by the route to the model."""

from harness import print_table, sandbox
from job import revise, through_litellm


def main() -> None:
    with sandbox() as box:
        runs = {"`LITELLM_BASE_URL`": revise(box, 40_000), "LiteLLM": through_litellm(box, 40_000)}
    print_table(("Route", "MB"), [(name, f"{run.megabytes:.0f}") for name, run in runs.items()])
