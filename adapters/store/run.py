"""A claim on one run: the only way to write to it."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Self

from sqlalchemy import Connection, select

from design_jury.adapters.store import journal, tables
from design_jury.adapters.store.database import Database
from design_jury.adapters.store.payloads import pack
from design_jury.consensus.errors import StoreError

if TYPE_CHECKING:
    from design_jury.adapters.models.calls import Call
    from design_jury.consensus.entries import Entry, Review
    from design_jury.consensus.result import Result


class Run:
    """Any thread may call any method, and each commits before it returns."""

    def __init__(self, database: Database, run_id: str, token: int) -> None:
        self.id = run_id
        self._database = database
        self._token = token
        self._released = False
        self._turn = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()

    def restart(self) -> None:
        """Begins a new attempt, with an empty ledger and no result."""
        with self._writing() as (connection, attempt):
            cleared = dict.fromkeys(("status", "reason", "composite_score", "cost_usd"))
            self._summarise(connection, attempt=attempt + 1, rounds=0, **cleared)

    def append(self, entry: Entry) -> None:
        with self._writing() as (connection, attempt):
            write_entry(connection, self.id, attempt, entry)
            if entry.kind == "ruling":
                self._summarise(connection, rounds=entry.round, composite_score=entry.evaluation.composite_score)

    def record(self, call: Call) -> None:
        pieces = journal.cut(call)
        with self._writing() as (connection, _):
            journal.write(connection, self.id, call, pieces)

    def retire(self, keys: Sequence[str]) -> None:
        """Calls that are recorded later under the same keys are not affected."""
        with self._writing() as (connection, _):
            calls = tables.calls.update().filter_by(run_id=self.id).where(tables.calls.c.key.in_(keys))
            connection.execute(calls.values(retired=True))

    def remember(self, key: str, review: Review) -> None:
        payload = pack(review)
        with self._writing() as (connection, _):
            row = {"run_id": self.id, "key": key, "at": datetime.now(UTC), "payload": payload}
            connection.execute(tables.reviews.insert(), row)

    def finish(self, result: Result, *entries: Entry, requeue: bool = False) -> None:
        """Stores the entries and the result, or neither. A person's decision may finish the run again.

        It also ends the service's job for the run, or with `requeue` gives it another turn.
        """
        payload = pack(result)
        with self._writing() as (connection, attempt):
            for entry in entries:
                write_entry(connection, self.id, attempt, entry)
            row = {"run_id": self.id, "at": datetime.now(UTC), "status": result.status, "payload": payload}
            connection.execute(tables.results.insert(), row)
            self._summarise(
                connection,
                status=result.status,
                reason=result.reason,
                rounds=len(result.rounds),
                composite_score=result.rounds[-1].composite_score if result.rounds else None,
                cost_usd=result.usage.cost_usd,
            )
            connection.execute(tables.jobs.update().filter_by(run_id=self.id).values(owed=False))
            if requeue:
                self._owe(connection)

    def requeue(self) -> None:
        """Leaves the run for the service's workers to go on with."""
        with self._writing() as (connection, _):
            self._owe(connection)

    def release(self) -> None:
        """Writes nothing, so that it works on a full disk too."""
        with self._turn:
            if not self._released:
                self._released = True
                self._database.unlock(self._token)

    @contextmanager
    def _writing(self) -> Iterator[tuple[Connection, int]]:
        """Gives the current attempt. The row stays locked, so the run cannot change hands before the commit."""
        with self._turn:
            if self._released:
                raise StoreError(f"Run {self.id} was released. Claim it again to write to it.")
            with self._database.writing() as connection:
                self._database.relock()
                ours = select(tables.runs.c.attempt).filter_by(id=self.id, holder=self._token)
                attempt = connection.scalar(ours.with_for_update())
                if attempt is None:
                    raise StoreError(
                        f"This process lost its hold on run {self.id}, and another has since taken or deleted it. "
                        "Nothing was overwritten. See how it stands with `design-jury runs`."
                    )
                yield connection, attempt

    def _owe(self, connection: Connection) -> None:
        jobs, fresh = tables.jobs, {"owed": True, "starts": 0, "cancelled_by": None}
        again = jobs.update().filter_by(run_id=self.id).values(turn=jobs.c.turn + 1, **fresh)
        if not connection.execute(again).rowcount:
            connection.execute(jobs.insert(), {"run_id": self.id, "turn": 1, "events": 0} | fresh)

    def _summarise(self, connection: Connection, **values: object) -> None:
        connection.execute(tables.runs.update().filter_by(id=self.id).values(values))


def write_entry(connection: Connection, run_id: str, attempt: int, entry: Entry) -> None:
    row = {"run_id": run_id, "attempt": attempt, "at": datetime.now(UTC), "kind": entry.kind, "payload": pack(entry)}
    connection.execute(tables.entries.insert(), row)
