"""The two-round job, as the product and each baseline do it."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

from baselines.briefing import members
from baselines.stock_replies import StockReplies
from delayed_server import FAST_MODEL
from harness import Measured, Sandbox, sandbox
from job import flawed_design, revise, revised_once

_BASELINES = Path(__file__).resolve().parent / "baselines"


def require_langgraph() -> None:
    if not (find_spec("langgraph") and find_spec("langchain_openai")):
        raise SystemExit("This benchmark needs `uv run --with langgraph --with langchain-openai`.")


def jury(size: int, *flags: str) -> Measured:
    with sandbox(FAST_MODEL) as box:
        return revise(box, size, *flags)


def graph(size: int, *, parallel: bool) -> Measured:
    with sandbox(FAST_MODEL) as box:
        return _baseline(box, size, "critics_graph.py", str(len(members()["seats"]) if parallel else 1))


def stock_crew(size: int, *, batched: bool, briefed: bool = False) -> Measured:
    with sandbox(FAST_MODEL) as box:
        box.server.before = StockReplies(_job(size), batched, briefed)
        return _baseline(box, size, "stock_crew.py", *["briefed"] * briefed)


def _job(size: int) -> dict:
    return members() | {"design": flawed_design(size)}


def _baseline(box: Sandbox, size: int, script: str, *arguments: str) -> Measured:
    (box.folder / "job.json").write_text(json.dumps(_job(size)))
    return revised_once(box.measure([sys.executable, str(_BASELINES / script), *arguments]))
