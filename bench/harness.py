"""Runs a command in a folder of its own against a delayed server, and says what it cost."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from delayed_server import INSTANT, Call, DelayedServer, Pace

JURY = [sys.executable, "-m", "design_jury.main"]
# Without the second that Python then takes to shut down, which would flatter every ratio.
IMPORT_CREWAI = [sys.executable, "-c", "import crewai, os; os._exit(0)"]
REPEATS = 3
# Nothing of the caller's, such as a key, a store or a webhook, reaches a measured process.
_INHERITED = ("PATH", "HOME", "LANG", "PYTHONPATH", "PYTHONPYCACHEPREFIX")


@dataclass(frozen=True)
class Measured:
    began: float
    seconds: float
    cpu_seconds: float
    megabytes: float
    calls: list[Call]
    """In the order of their arrival."""

    @property
    def until_first_request(self) -> float:
        return self.calls[0].began - self.began

    @property
    def span(self) -> float:
        """Seconds from the first request to the last reply."""
        return max(call.ended for call in self.calls) - self.calls[0].began

    @property
    def tokens(self) -> int:
        return sum(call.read + call.written for call in self.calls)


@dataclass(frozen=True)
class Sandbox:
    folder: Path
    server: DelayedServer

    def measure(self, command: Sequence[str], exit_status: int = 0, **variables: str) -> Measured:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "DESIGN_JURY_HOME": str(self.folder),
            "LITELLM_BASE_URL": self.server.url,
            "MODEL_NAME": "scripted",
            "CREWAI_STORAGE_DIR": str(self.folder),
            "CREWAI_DISABLE_TELEMETRY": "true",
            "CREWAI_DISABLE_VERSION_CHECK": "true",
            "PYTHON_DOTENV_DISABLED": "1",
        }
        self.server.calls.clear()
        self.server.requests.clear()
        log = self.folder / "output.log"
        with log.open("wb") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            began = time.monotonic()
            process = subprocess.Popen(command, cwd=self.folder, env=environment | variables, **streams)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.monotonic() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != exit_status:
            raise SystemExit(f"{log.read_text()[-3000:]}\n{' '.join(command)} exited with {process.returncode}.")
        calls = sorted(self.server.calls, key=lambda call: call.began)
        return Measured(began, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, calls)


@contextmanager
def sandbox(pace: Pace = INSTANT) -> Iterator[Sandbox]:
    with tempfile.TemporaryDirectory() as folder, closing(DelayedServer(pace)) as server:
        yield Sandbox(Path(folder), server)


def in_turns(jobs: Mapping[str, Callable[[], Measured]], repeats: int = REPEATS) -> dict[str, list[Measured]]:
    """Interleaved, so that a busy spell of the machine falls on all of them."""
    turns = [{name: job() for name, job in jobs.items()} for _ in range(repeats)]
    return {name: [turn[name] for turn in turns] for name in jobs}


def middle(runs: Iterable[Measured], figure: str) -> float:
    return median(getattr(run, figure) for run in runs)


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (heading, ["---"] * len(heading), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
