"""Alembic revisions. Each is named for the format version that it brings a store to, and never changes afterwards."""
