"""Each pattern against its critical path, and fusion beside llm-consortium, at the pace of a fast hosted model."""

import json
import os
import shutil
import subprocess
from functools import partial
from itertools import groupby

from delayed_server import FAST_MODEL
from harness import JURY, Measured, Sandbox, in_turns, middle, print_table, sandbox
from panels import ANALYSIS, PANEL, QUESTION, deliberate, task
from scripted import Seen

PATTERNS = ("single", "reflect", "debate", "vote", "board", "fusion", "moa", "council", "graph")
TARGET = 1.15
# About 300 tokens.
FILLER = " The gateway signs a token, and each service checks it against a cached key." * 16
_ARBITER = (
    f"<synthesis_output><analysis>{json.dumps(ANALYSIS)}</analysis><synthesis>FINAL{FILLER}</synthesis>"
    "<confidence>0.9</confidence><needs_iteration>false</needs_iteration></synthesis_output>"
)


def main() -> None:
    paths: dict[str, float] = {}
    jobs = {pattern: partial(_ask, pattern, paths) for pattern in PATTERNS}
    if shutil.which("llm"):
        jobs["llm-consortium"] = partial(_consortium, paths)
    rows, slow = [], []
    for name, runs in in_turns(jobs).items():
        span, one = middle(runs, "span"), runs[0]
        tokens = (f"{sum(call.read for call in one.calls):,}", f"{sum(call.written for call in one.calls):,}")
        times = (f"{span:.1f}", f"{paths[name]:.1f}", f"{span / paths[name]:.2f}", f"{middle(runs, 'seconds'):.1f}")
        rows.append((name, len(one.calls), *tokens, *times))
        slow += [name] * (name in PATTERNS and span > TARGET * paths[name])
    heading = ("Calls", "Tokens in", "Tokens out", "Seconds", "Critical path", "Seconds ÷ path", "Whole process")
    print_table(("Pattern", *heading), rows)
    if "llm-consortium" not in jobs:
        print("For llm-consortium: uv tool install llm --with llm-consortium --with scikit-learn")
    if slow:
        raise SystemExit(f"Over {TARGET} times the critical path: {', '.join(slow)}.")


def _reply(seen: Seen) -> object:
    reply = deliberate(seen)
    if isinstance(reply, dict) and "answer" in reply:
        return reply | {"answer": reply["answer"] + FILLER}
    return reply + FILLER if isinstance(reply, str) else reply


def _ask(pattern: str, paths: dict[str, float]) -> Measured:
    panel = PANEL[:1] if pattern in ("single", "reflect", "debate", "graph") else PANEL
    with sandbox(FAST_MODEL) as box:
        box.server.before = _reply
        run = box.measure([*JURY, "ask", QUESTION, "--pattern", pattern, "--panel", ",".join(panel)])
        paths[pattern] = _critical_path(
            run, {seen.at: task(seen) or seen.seat == "architect" for seen in box.server.requests}
        )
        return run


def _consortium(paths: dict[str, float]) -> Measured:
    """One iteration by the same three members. Its arbiter analyses and synthesises in one call."""
    with sandbox(FAST_MODEL) as box:
        box.server.before = lambda seen: _ARBITER if "<synthesis_output>" in seen.text else f"OAK{FILLER}"
        run = box.measure(["llm", "-m", "panel", "--no-stream", QUESTION], **_configure_llm(box))
        stages = {seen.at: "<synthesis_output>" in seen.text for seen in box.server.requests}
        if (
            list(stages.values()) != [False] * len(PANEL) + [True]
            or "FINAL" not in (box.folder / "output.log").read_text()
        ):
            raise SystemExit("llm-consortium did not give three answers and one synthesis.")
        paths["llm-consortium"] = _critical_path(run, stages)
        return run


def _configure_llm(box: Sandbox) -> dict[str, str]:
    folder = box.folder / "io.datasette.llm"
    folder.mkdir()
    models = [{"model_id": name, "model_name": name, "api_base": box.server.url, "can_stream": False} for name in PANEL]
    (folder / "extra-openai-models.yaml").write_text(json.dumps(models))
    variables = {"XDG_CONFIG_HOME": str(box.folder), "LLM_USER_PATH": str(folder)}
    members = [word for name in PANEL for word in ("--model", name)]
    save = ["llm", "consortium", "save", "panel", *members, "--arbiter", PANEL[0], "--max-iterations", "1"]
    subprocess.run(save, env={"PATH": os.environ["PATH"]} | variables, check=True, capture_output=True)
    return variables


def _critical_path(run: Measured, stage_at: dict[float, object]) -> float:
    """The server's delay for the slowest call of each stage."""
    return sum(max(call.delay for call in calls) for _, calls in groupby(run.calls, lambda call: stage_at[call.began]))
