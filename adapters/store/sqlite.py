"""A store in one SQLite file."""

import errno
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, create_engine

from design_jury.adapters.store import database
from design_jury.adapters.store.lock_files import LockFiles
from design_jury.consensus.errors import JuryError

_ELSEWHERE = "choose another place with DESIGN_JURY_HOME or DESIGN_JURY_DATABASE_URL."
_FULL = f"cannot grow: the disk is full. Free some space, or {_ELSEWHERE}"
_READ_ONLY = f"cannot be written: the file or its folder is read-only. Make both writable, or {_ELSEWHERE}"
_LOCKED = "is locked by another program. Close that program or let it finish, and try again."
_EXPLANATIONS = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_IOERR: f"met a disk error: the disk may be full, over quota or failing. Check it, or {_ELSEWHERE}",
    sqlite3.SQLITE_CANTOPEN: f"cannot be opened. It must be a file that you may read and write; or {_ELSEWHERE}",
    sqlite3.SQLITE_NOTADB: f"is not a SQLite database. Move that file away, or {_ELSEWHERE}",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it from a backup, or move it away to start an empty one.",
}


class Sqlite(database.Database):
    """With the rollback journal, not WAL: it can be read in a read-only folder, and no log keeps deleted text."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._path = path
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool, hide_parameters=True)
        self._locks = LockFiles(path)
        self._creation = threading.Lock()

    def prepare(self) -> None:
        # Closing a file drops the process's locks on it, so no other thread may connect until that is done.
        with self._explained(sqlite3.Error), self._creation:
            if not self._path.exists():
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with suppress(FileExistsError):
                    self._path.touch(mode=0o600, exist_ok=False)

    def queue_url(self) -> str:
        """A file of its own, so that the queue's polling never holds up a run. It holds only ids."""
        return URL.create("sqlite", database=f"{self._path}-queue").render_as_string()

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    def migrating(self) -> AbstractContextManager[Connection]:
        # Deleting frees space even on a disk too full to VACUUM. A migration that rebuilds a table must not cascade.
        return self._transaction("PRAGMA auto_vacuum = FULL", "PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE")

    def lock(self, token: int) -> None:
        self._locks.sweep()
        self._locks.lock(token)

    def relock(self) -> None:
        """A file lock lasts as long as its process."""

    def unlock(self, token: int) -> None:
        self._locks.unlock(token)

    def locked(self, connection: Connection) -> set[int]:
        return self._locks.locked()

    def scrub(self) -> None:
        with self.writing():
            self._locks.sweep()
        # secure_delete misses the copies that stay in a page after its rows were moved.
        with self._transaction("VACUUM"):
            pass

    def _connect(self) -> sqlite3.Connection:
        uri = f"{self._path.as_uri()}?mode=rw"
        connection = sqlite3.connect(uri, uri=True, timeout=database.WAIT_SECONDS, isolation_level=None)
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        return connection

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[Connection]:
        with self._explained(sqlite3.Error), self._engine.begin() as connection:
            for statement in opening:
                connection.exec_driver_sql(statement)
            yield connection

    def _explain(self, error: BaseException) -> JuryError:
        if isinstance(error, OSError):
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                return self._fault(_FULL)
            if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
                return self._fault(_READ_ONLY)
            return self._fault(f"cannot be opened: {error.strerror}. Check the path, or {_ELSEWHERE}")
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        cause = getattr(error, "sqlite_errorname", type(error).__name__)
        unknown = f"is not as Design Jury left it ({cause}). Restore it from a backup, or {_ELSEWHERE}"
        return self._fault(_EXPLANATIONS.get(code, unknown))
