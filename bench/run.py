"""What the product costs outside the model. Replies are scripted, so this measures orchestration and not judgement.

uv run python bench/run.py [rounds] [memory] [size] [listing]
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from scripted import FLAW, FLAWED, GOOD, ScriptedServer  # noqa: E402

COMMAND = [sys.executable, "-m", "design_jury.main"]
REPEATS = 3


def measure(command, **environment):
    """Seconds and peak megabytes of a process, which must end with a verdict."""
    began = time.monotonic()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, env=os.environ | environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise SystemExit(f"{command} exited with {process.returncode}")
    return time.monotonic() - began, usage.ru_maxrss / 1024


def medians(command, **environment):
    return [median(column) for column in zip(*(measure(command, **environment) for _ in range(REPEATS)), strict=True)]


def revise(size, *flags):
    section = "## Part {0}\n\n" + "Component {0} takes a share of the requests and keeps its own table. " * 12 + "\n\n"
    filler = "".join(section.format(number) for number in range(size // len(section.format(100))))
    Path("design.md").write_text(f"# Shop\n\n{GOOD}\n\n{filler}{FLAW}\n" if size else FLAWED)
    return [*COMMAND, "review", "design.md", "--revise", "--fresh", *flags]


def rounds(server):
    """Two rounds of `review --revise`, at a fixed delay a call."""
    server.delay = 1
    five = (ROOT / "agents.yaml").read_text()
    for name, agents in (("four seats", re.split(r"\nrequirements:", five)[0]), ("and the requirements gate", five)):
        Path("jury.yaml").write_text(agents)
        spans = []
        for _ in range(REPEATS):
            server.requests.clear()
            measure(revise(4000, "--agents", "jury.yaml"))
            spans.append(max(seen.answered_at for seen in server.requests) - server.requests[0].at)
        print(f"{name}: {len(server.requests)} calls, {median(spans) / server.delay:.2f} delays")


def memory(server):
    """Peak memory of the same job on each route."""
    print(f"OpenAI-compatible route: {medians(revise(4000))[1]:.0f} MB")
    route = {"LITELLM_BASE_URL": "", "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "scripted"}
    print(f"LiteLLM route: {medians(revise(4000, '--model', 'openai/scripted'), **route)[1]:.0f} MB")


def size(server):
    """Two rounds in parts of an 8,192-token window, with all reports, above the same job on a tiny design."""
    tiny, large, huge = (medians(revise(size, "--model", "gpt-4")) for size in (0, 120_000, 1_200_000))
    for index, (name, unit) in enumerate((("time", "s"), ("memory", "MB"))):
        whole, extra = huge[index] / large[index], (huge[index] - tiny[index]) / (large[index] - tiny[index])
        figures = ", ".join(f"{one[index]:.1f} {unit}" for one in (tiny, large, huge))
        print(f"{name} at tiny, 120 KB, 1.2 MB: {figures}; {whole:.1f} times in all, {extra:.1f} above the tiny design")


def listing(server):
    """`runs` over 10,000 stored runs, beside `import crewai`."""
    from design_jury.adapters.store import Store

    measure(revise(0))
    store = Store.open()
    stored = store.load(store.runs()[0].run_id)
    for number in range(10_000 - len(store.runs())):
        renamed = {"run_id": f"{number:012x}"}
        with store.start(stored.opening.model_copy(update=renamed), stored.settings, stored.subject) as run:
            run.finish(stored.result.model_copy(update=renamed))
    crewai = medians([sys.executable, "-c", "import crewai"])[0]
    for format_ in ("text", "json"):
        seconds = medians([*COMMAND, "runs", "--format", format_])[0]
        print(f"{format_}: {seconds:.2f} s, {seconds / crewai:.2f} of `import crewai` ({crewai:.2f} s)")


def main(names):
    benchmarks = {benchmark.__name__: benchmark for benchmark in (rounds, memory, size, listing)}
    for name in ("PYTHONDONTWRITEBYTECODE", "DESIGN_JURY_DATABASE_URL", "DESIGN_JURY_WEBHOOK_URL"):
        os.environ.pop(name, None)
    for name in names or benchmarks:
        server = ScriptedServer()
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ.update(DESIGN_JURY_HOME=folder, LITELLM_BASE_URL=server.url, MODEL_NAME="scripted")
            os.environ.update(CREWAI_DISABLE_TELEMETRY="true", LITELLM_API_KEY="")
            print(f"\n{benchmarks[name].__doc__}", flush=True)
            benchmarks[name](server)
            os.chdir(ROOT)
        server.close()


if __name__ == "__main__":
    main(sys.argv[1:])
