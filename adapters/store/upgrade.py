"""Brings a store to this version's format."""

import threading
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from design_jury.adapters.store.database import Database
from design_jury.adapters.store.tables import FORMAT_VERSION, VERSION_TABLE
from design_jury.consensus.errors import StoreError

MIGRATIONS = Path(__file__).parent / "migrations"
_alembic = threading.Lock()  # Its `op` is one global for all threads.


def bring_up_to_date(database: Database) -> None:
    with database.reading() as connection:
        if _version(database, connection) == FORMAT_VERSION:
            return
    # Only now, because it is slow to import, and before the lock, so that nobody waits for that.
    from alembic.migration import MigrationContext
    from alembic.operations import Operations
    from alembic.script import ScriptDirectory

    with _alembic, database.migrating() as connection:
        version = _version(database, connection)  # Another process may have been first.
        if version == FORMAT_VERSION:
            return
        scripts = ScriptDirectory(str(MIGRATIONS), version_locations=[str(MIGRATIONS)])
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        with Operations.context(context):
            for due in range(version + 1, FORMAT_VERSION + 1):
                scripts.get_revision(str(due)).module.upgrade()
        context.stamp(scripts, str(FORMAT_VERSION))


def _version(database: Database, connection: Connection) -> int:
    if not inspect(connection).has_table(VERSION_TABLE):
        return 0
    found = str(connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE))))
    if not found.isdecimal() or int(found) > FORMAT_VERSION:
        raise StoreError(
            f"The run store at {database.name} has format {found!r}, and this Design Jury reads up to format "
            f"{FORMAT_VERSION}. Upgrade Design Jury to the newer version that wrote it, or choose another store with "
            "DESIGN_JURY_HOME or DESIGN_JURY_DATABASE_URL."
        )
    return int(found)
