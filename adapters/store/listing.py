"""Finds runs by their summaries alone."""

from datetime import datetime

from sqlalchemy import Executable, func, select

from design_jury.adapters.store.columns import Escaped, escape
from design_jury.adapters.store.database import Database
from design_jury.adapters.store.tables import jobs, runs
from design_jury.adapters.store.views import RunSummary, no_such_run
from design_jury.consensus.errors import InputError

_NAMED_MATCHES = 5
_MOST_ROWS = 2**31 - 1
_WITHOUT_A_VERDICT = ("queued", "running", "incomplete")
_SHOWN = runs.c["id", "status", "reason", "document", "started_at", "rounds", "composite_score", "cost_usd"]
_SUMMARIES = select(runs.c.holder, jobs.c.owed, *_SHOWN).outerjoin_from(runs, jobs)
Place = tuple[datetime, str]
"""A run's start and id, which order the list."""


def summaries(database: Database, limit: int | None, status: str | None, after: Place | None) -> list[RunSummary]:
    if limit is not None and limit < 0:
        raise InputError(f"The number of runs to list cannot be {limit}. Give 0 or more.")
    query = _SUMMARIES.order_by(runs.c.started_at.desc(), runs.c.id.desc())
    if after:
        started_at, run_id = after
        query = query.where(runs.c.started_at <= started_at, (runs.c.started_at < started_at) | (runs.c.id < run_id))
    if status in _WITHOUT_A_VERDICT:
        query = query.where(runs.c.status.is_(None) | (runs.c.status == "incomplete"))
    else:
        query = query.where(runs.c.status == escape(status)) if status else query
        query = query if limit is None else query.limit(min(limit, _MOST_ROWS))
    return [run for run in _read(database, query) if not status or run.status == status][:limit]


def summary(database: Database, run_id: str) -> RunSummary:
    for run in _read(database, _SUMMARIES.where(runs.c.id == run_id)):
        return run
    raise no_such_run(run_id)


def verdicts(database: Database) -> dict[str, int]:
    query = select(runs.c.status, func.count()).where(runs.c.status.is_not(None)).group_by(runs.c.status)
    with database.reading() as connection:
        return {row[0]: row[1] for row in connection.execute(query)}


def _read(database: Database, query: Executable) -> list[RunSummary]:
    with database.reading() as connection:
        # Before and after, so that a run which starts or ends just now does not look interrupted.
        locked = database.locked(connection)
        rows = connection.execute(query).all()
        locked |= database.locked(connection)
    found = []
    for holder, owed, run_id, state, reason, *rest in rows:
        if owed or state is None:
            waiting = ("queued", None) if owed else ("incomplete", "interrupted")
            state, reason = ("running", None) if holder in locked else waiting
        found.append(RunSummary(run_id, state, reason, *rest))
    return found


def resolve(database: Database, prefix: str) -> str:
    if not prefix:
        raise InputError("The run id is empty. `design-jury runs` lists the stored runs.")
    # Not LIKE, which has wildcards, and ignores case on SQLite alone.
    start = func.substr(runs.c.id, 1, len(escape(prefix)), type_=Escaped)
    query = select(runs.c.id).where(start == prefix).order_by(func.length(runs.c.id), runs.c.id)
    with database.reading() as connection:
        if connection.scalar(select(runs.c.id).filter_by(id=prefix)):  # By the index, without reading every id.
            return prefix
        ids: list[str] = list(connection.scalars(query.limit(_NAMED_MATCHES + 1)))
    if not ids:
        raise no_such_run(prefix)
    if len(ids) > 1:
        named = ", ".join(ids[:_NAMED_MATCHES]) + (" and more" if len(ids) > _NAMED_MATCHES else "")
        raise InputError(f"Several runs begin with {prefix!r}: {named}. Give more of the id.")
    return ids[0]
