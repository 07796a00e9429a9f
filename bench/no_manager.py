"""The rivals' job at 40 KB with `--pattern graph`, in which code takes the manager's steps."""

from functools import partial

from contenders import graph, jury, require_langgraph
from harness import in_turns
from rivals import PRODUCT, report

SIZE = 40_000


def main() -> None:
    require_langgraph()
    jobs = {
        PRODUCT: partial(jury, SIZE, "--pattern", "graph"),
        "LangGraph, parallel": partial(graph, SIZE, parallel=True),
    }
    report("40 KB", in_turns(jobs))
