"""`design-jury runs` over 10,000 stored runs, beside `import crewai`."""

import json
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from harness import IMPORT_CREWAI, JURY, in_turns, middle, print_table, sandbox
from job import revise

RUNS = 10_000


def main() -> None:
    with sandbox() as box:
        revise(box, 0)
        store = box.folder / "runs.db"
        _multiply(store)
        box.measure([*JURY, "runs", "--format", "json"])
        if (listed := len(json.loads((box.folder / "output.log").read_text()))) != RUNS:
            raise SystemExit(f"`runs` listed {listed} runs, not {RUNS}.")
        print(f"The store holds {store.stat().st_size / 2**20:.0f} MB.\n")
        commands = {f"`runs --format {name}`": [*JURY, "runs", "--format", name] for name in ("text", "json")}
        commands["`import crewai`"] = IMPORT_CREWAI
        runs = in_turns({name: partial(box.measure, command) for name, command in commands.items()})
    seconds = {name: middle(each, "seconds") for name, each in runs.items()}
    rows = [(name, f"{took:.2f}", f"{took / seconds['`import crewai`']:.2f}") for name, took in seconds.items()]
    print_table(("Command", "Seconds", "Ratio"), rows)


def _multiply(store: Path) -> None:
    """Copies the one real run's rows in every table, in one transaction: the store itself commits each write."""
    numbers = f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {RUNS - 1})"
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            owner = "id" if table == "jury_runs" else "run_id"
            if owner in columns:
                changed = {"id": "NULL", owner: "printf('%012x', n)"}
                values = ", ".join(changed.get(name, f'"{name}"') for name in columns)
                database.execute(f"{numbers} INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN {table}")
