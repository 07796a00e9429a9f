"""Finds runs by their summaries alone."""

from sqlalchemy import func, select

from design_jury.adapters.store.columns import Escaped, escape
from design_jury.adapters.store.database import Database
from design_jury.adapters.store.tables import runs
from design_jury.adapters.store.views import RunSummary, no_such_run
from design_jury.consensus.errors import InputError

_NAMED_MATCHES = 5
_MOST_ROWS = 2**31 - 1


def summaries(database: Database, limit: int | None, status: str | None) -> list[RunSummary]:
    if limit is not None and limit < 0:
        raise InputError(f"The number of runs to list cannot be {limit}. Give 0 or more.")
    shown = runs.c["id", "status", "reason", "document", "started_at", "rounds", "composite_score", "cost_usd"]
    query = select(runs.c.holder, *shown).order_by(runs.c.started_at.desc(), runs.c.id.desc())
    if status:
        query = query.where((runs.c.status == escape(status)) | runs.c.status.is_(None))
    elif limit is not None:
        query = query.limit(min(limit, _MOST_ROWS))
    with database.reading() as connection:
        # Before and after, so that a run which starts or ends just now does not look interrupted.
        locked = database.locked(connection)
        rows = connection.execute(query).all()
        locked |= database.locked(connection)
    found = []
    for holder, run_id, state, reason, *rest in rows:
        if state is None:
            state, reason = ("running", None) if holder in locked else ("incomplete", "interrupted")
        if not status or state == status:
            found.append(RunSummary(run_id, state, reason, *rest))
    return found[:limit]


def resolve(database: Database, prefix: str) -> str:
    if not prefix:
        raise InputError("The run id is empty. `design-jury runs` lists the stored runs.")
    # Not LIKE, which has wildcards, and ignores case on SQLite alone.
    start = func.substr(runs.c.id, 1, len(escape(prefix)), type_=Escaped)
    query = select(runs.c.id).where(start == prefix).order_by(func.length(runs.c.id), runs.c.id)
    with database.reading() as connection:
        ids: list[str] = list(connection.scalars(query.limit(_NAMED_MATCHES + 1)))
    if not ids:
        raise no_such_run(prefix)
    if len(ids) > 1 and ids[0] != prefix:
        named = ", ".join(ids[:_NAMED_MATCHES]) + (" and more" if len(ids) > _NAMED_MATCHES else "")
        raise InputError(f"Several runs begin with {prefix!r}: {named}. Give more of the id.")
    return ids[0]
