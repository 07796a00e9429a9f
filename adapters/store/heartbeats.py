"""Which workers are alive, by the database's clock, so that the machines' own need not agree."""

from datetime import datetime

from sqlalchemy import Connection, func, select, type_coerce

from design_jury.adapters.store.columns import Moment
from design_jury.adapters.store.database import Database
from design_jury.adapters.store.tables import workers

PATIENCE = 15.0
"""Seconds of silence after which a worker is taken for lost."""


class Heartbeats:
    def __init__(self, database: Database) -> None:
        self._database = database

    def beat(self, worker: str) -> None:
        with self._database.writing() as connection:
            now = _now(connection)
            if not connection.execute(workers.update().filter_by(id=worker).values(seen_at=now)).rowcount:
                connection.execute(workers.insert(), {"id": worker, "seen_at": now})

    def heard(self) -> dict[str, bool]:
        """For each known worker, whether it has been heard lately."""
        with self._database.reading() as connection:
            now, rows = _now(connection), connection.execute(select(workers)).all()
        return {row.id: (now - row.seen_at).total_seconds() < PATIENCE for row in rows}

    def alive(self) -> int:
        return sum(self.heard().values())

    def forget(self, worker: str) -> None:
        with self._database.writing() as connection:
            connection.execute(workers.delete().filter_by(id=worker))


def _now(connection: Connection) -> datetime:
    now: datetime = connection.execute(select(type_coerce(func.current_timestamp(), Moment))).scalar_one()
    return now
