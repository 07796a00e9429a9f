"""The tables. A change here needs a migration and the next FORMAT_VERSION."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

from design_jury.adapters.store.columns import Escaped, Hashed, Moment

FORMAT_VERSION = 1
VERSION_TABLE = "jury_format"

metadata = MetaData()


def _serial() -> Column[int]:
    return Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


def _run_id(*, in_key: bool = False) -> Column[str]:
    owner = ForeignKey("jury_runs.id", ondelete="CASCADE")
    return Column("run_id", Escaped, owner, nullable=False, primary_key=in_key, index=not in_key)


def _payload(name: str = "payload") -> Column[bytes]:
    return Column(name, LargeBinary, nullable=False)


# Nothing large goes here: `runs` reads every row.
runs = Table(
    "jury_runs",
    metadata,
    Column("id", Escaped, primary_key=True),
    Column("started_at", Moment, nullable=False, index=True),
    Column("document", Escaped, nullable=False),
    Column("subject", Hashed, index=True),
    Column("holder", BigInteger, nullable=False),  # The token of the latest claim, which may have ended.
    Column("attempt", Integer, nullable=False),
    Column("status", Text, index=True),  # Null while the attempt has no result.
    Column("reason", Text),
    Column("rounds", Integer, nullable=False),
    Column("composite_score", Double),
    Column("cost_usd", Double),
)

setups = Table(
    "jury_setups",
    metadata,
    _run_id(in_key=True),
    Column("subject", Escaped),
    _payload("settings"),
)

entries = Table(
    "jury_entries",
    metadata,
    _serial(),
    _run_id(),
    Column("attempt", Integer, nullable=False),
    Column("at", Moment, nullable=False),
    Column("kind", Text, nullable=False),
    _payload(),
)

calls = Table(
    "jury_calls",
    metadata,
    _serial(),
    _run_id(),
    Column("key", Hashed, nullable=False),
    Column("retired", Boolean, nullable=False),
    _payload("digests"),
)

pieces = Table(
    "jury_pieces",
    metadata,
    _run_id(in_key=True),
    Column("digest", LargeBinary, primary_key=True),
    _payload(),
)

results = Table(
    "jury_results",
    metadata,
    _serial(),
    _run_id(),
    Column("at", Moment, nullable=False),
    Column("status", Text, nullable=False),
    _payload(),
)

reviews = Table(
    "jury_reviews",
    metadata,
    _serial(),
    _run_id(),
    Column("key", Hashed, nullable=False, index=True),
    Column("at", Moment, nullable=False),
    _payload(),
)

# What the service has promised to do. Its queue only says which worker goes next, and can be made again from this.
jobs = Table(
    "jury_jobs",
    metadata,
    _run_id(in_key=True),
    Column("idempotency_key", Hashed, index=True, unique=True),
    Column("fingerprint", Text),  # Of the request that used the key.
    Column("owed", Boolean, nullable=False, index=True),  # Cleared in the transaction that stores a result.
    Column("turn", Integer, nullable=False),  # One more for each resume, and each decision to revise.
    Column("starts", Integer, nullable=False),  # How often a worker has begun this turn. Only the latest may go on.
    Column("cancelled_by", Escaped),
    Column("events", Integer, nullable=False),
)

events = Table(
    "jury_events",
    metadata,
    # Not to jury_runs, whose row a run's writer locks before it locks the job's.
    Column("run_id", Escaped, ForeignKey("jury_jobs.run_id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    _payload(),
)

workers = Table(
    "jury_workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seen_at", Moment, nullable=False),
)
