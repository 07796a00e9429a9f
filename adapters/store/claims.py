"""Who may start, take and delete a run."""

from __future__ import annotations

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select
from sqlalchemy.exc import IntegrityError

from design_jury.adapters.store.database import Database
from design_jury.adapters.store.payloads import pack
from design_jury.adapters.store.run import Run, write_entry
from design_jury.adapters.store.tables import runs, setups
from design_jury.adapters.store.views import no_such_run
from design_jury.consensus.errors import InputError, StoreError, WrongMoment

if TYPE_CHECKING:
    from design_jury.consensus.entries import Opening

_DELETIONS_AT_ONCE = 100


def start(database: Database, opening: Opening, settings: str, subject: str | None) -> Run:
    with _claiming(database) as (connection, token):
        insert_run(connection, opening, settings, subject, token)
    return Run(database, opening.run_id, token)


def insert_run(connection: Connection, opening: Opening, settings: str, subject: str | None, holder: int) -> None:
    run_id = opening.run_id
    summary = {"id": run_id, "started_at": opening.started_at, "document": opening.document.name, "subject": subject}
    try:
        connection.execute(runs.insert(), summary | {"holder": holder, "attempt": 1, "rounds": 0})
    except IntegrityError:
        raise InputError(f"There is already a run {run_id!r}. Resume it, or use another id.") from None
    connection.execute(setups.insert(), {"run_id": run_id, "subject": subject, "settings": pack(settings)})
    write_entry(connection, run_id, 1, opening)


def claim(database: Database, run_id: str, patience: float) -> Run:
    deadline = time.monotonic() + database.release_lag + patience
    while True:
        with _claiming(database) as (connection, token):
            holder = connection.scalar(select(runs.c.holder).filter_by(id=run_id).with_for_update())
            if holder is None:
                raise no_such_run(run_id)
            if holder not in database.locked(connection):
                connection.execute(runs.update().filter_by(id=run_id).values(holder=token))
                return Run(database, run_id, token)
        database.unlock(token)
        if time.monotonic() >= deadline:
            raise WrongMoment(f"Run {run_id} is in progress in another process or thread. Wait for it, or stop it.")
        time.sleep(0.05)


def delete(database: Database, run_ids: Sequence[str]) -> int:
    deleted = 0
    for first in range(0, len(run_ids), _DELETIONS_AT_ONCE):
        with database.writing() as connection:
            asked = select(runs.c.id, runs.c.holder).where(runs.c.id.in_(run_ids[first : first + _DELETIONS_AT_ONCE]))
            rows = connection.execute(asked.order_by(runs.c.id).with_for_update()).all()
            locked = database.locked(connection)
            free = [row.id for row in rows if row.holder not in locked]
            deleted += connection.execute(runs.delete().where(runs.c.id.in_(free))).rowcount
    try:
        if deleted:
            database.scrub()
    except StoreError as error:
        raise StoreError(f"The runs are deleted, but traces may stay until the next deletion. {error}") from None
    return deleted


@contextmanager
def _claiming(database: Database) -> Iterator[tuple[Connection, int]]:
    """A transaction and a locked token, which stays locked only if the transaction commits."""
    token = secrets.randbits(63)
    try:
        with database.writing() as connection:
            database.lock(token)
            yield connection, token
    except BaseException:
        database.unlock(token)
        raise
