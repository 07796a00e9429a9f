"""The run store: the ledger, the journal and the result of every run, in SQLite or PostgreSQL."""

from design_jury.adapters.store.run import Run
from design_jury.adapters.store.store import Store
from design_jury.adapters.store.views import RunSummary, StoredRun, TrailEntry

__all__ = ["Run", "RunSummary", "Store", "StoredRun", "TrailEntry"]
