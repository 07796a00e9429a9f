"""Create the store."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    moment = sa.DateTime(timezone=True)
    op.create_table(
        "jury_runs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("started_at", moment, nullable=False, index=True),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, index=True),
        sa.Column("holder", sa.BigInteger, nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, index=True),
        sa.Column("reason", sa.Text),
        sa.Column("rounds", sa.Integer, nullable=False),
        sa.Column("composite_score", sa.Double),
        sa.Column("cost_usd", sa.Double),
    )
    op.create_table(
        "jury_setups",
        sa.Column("run_id", sa.Text, _owner(), primary_key=True),
        sa.Column("subject", sa.Text),
        sa.Column("settings", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "jury_entries",
        sa.Column("id", serial, primary_key=True),
        sa.Column("run_id", sa.Text, _owner(), nullable=False, index=True),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("at", moment, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("payload", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "jury_calls",
        sa.Column("id", serial, primary_key=True),
        sa.Column("run_id", sa.Text, _owner(), nullable=False, index=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("retired", sa.Boolean, nullable=False),
        sa.Column("digests", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "jury_pieces",
        sa.Column("run_id", sa.Text, _owner(), primary_key=True),
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("payload", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "jury_results",
        sa.Column("id", serial, primary_key=True),
        sa.Column("run_id", sa.Text, _owner(), nullable=False, index=True),
        sa.Column("at", moment, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("payload", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "jury_reviews",
        sa.Column("id", serial, primary_key=True),
        sa.Column("run_id", sa.Text, _owner(), nullable=False, index=True),
        sa.Column("key", sa.Text, nullable=False, index=True),
        sa.Column("at", moment, nullable=False),
        sa.Column("payload", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "jury_jobs",
        sa.Column("run_id", sa.Text, _owner(), primary_key=True),
        sa.Column("idempotency_key", sa.Text, index=True, unique=True),
        sa.Column("fingerprint", sa.Text),
        sa.Column("owed", sa.Boolean, nullable=False, index=True),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("starts", sa.Integer, nullable=False),
        sa.Column("cancelled_by", sa.Text),
        sa.Column("events", sa.Integer, nullable=False),
    )
    op.create_table(
        "jury_events",
        sa.Column("run_id", sa.Text, sa.ForeignKey("jury_jobs.run_id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("payload", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "jury_workers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("seen_at", moment, nullable=False),
    )


def _owner() -> sa.ForeignKey:
    return sa.ForeignKey("jury_runs.id", ondelete="CASCADE")
