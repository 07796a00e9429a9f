"""Locks that the operating system frees when their process dies: one empty file for each, beside the database.

SQLite does the locking. It works alike on every platform and between threads, a forked child inherits nothing, and
looking takes only a shared lock, so that two onlookers never mistake each other for the holder.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path


class LockFiles:
    def __init__(self, database: Path) -> None:
        self._folder = database.parent
        self._prefix = f"{database.name}-claim-"
        self._held: dict[int, sqlite3.Connection] = {}

    def lock(self, token: int) -> None:
        self._path(token).touch()
        self._held[token] = sqlite3.connect(self._path(token), isolation_level=None, check_same_thread=False)
        self._held[token].executescript("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")

    def unlock(self, token: int) -> None:
        if connection := self._held.pop(token, None):
            connection.close()
        with suppress(OSError):  # A later sweep will get it.
            self._path(token).unlink()

    def locked(self) -> set[int]:
        return {token for token in self._tokens() if self._is_locked(token)}

    def sweep(self) -> None:
        """Removes what killed processes left. The caller keeps others from `lock`, whose file begins unlocked."""
        for token in self._tokens():
            if not self._is_locked(token):
                self.unlock(token)

    def _path(self, token: int) -> Path:
        return self._folder / f"{self._prefix}{token}"

    def _tokens(self) -> list[int]:
        names = (path.name for path in self._folder.iterdir())
        endings = (name.removeprefix(self._prefix) for name in names if name.startswith(self._prefix))
        return [int(ending) for ending in endings if ending.isdecimal()]

    def _is_locked(self, token: int) -> bool:
        if token in self._held:
            return True
        path = self._path(token)
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=0)) as connection:
                connection.execute("PRAGMA schema_version")
        except sqlite3.Error:
            return path.exists()  # Busy, or another user's and unreadable. Either way it is not ours to take.
        return False
