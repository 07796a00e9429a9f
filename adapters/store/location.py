"""From a URL to its database. No message repeats the URL, which may hold a password in any position."""

import os
import threading
from functools import cache
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from design_jury.adapters.home import home_dir
from design_jury.adapters.store.database import Database
from design_jury.adapters.store.sqlite import Sqlite
from design_jury.consensus.errors import InputError, StoreError

_POSTGRES = ("postgres", "postgresql")
_finding = threading.Lock()


def locate(url: str | None) -> Database:
    url = url or os.environ.get("DESIGN_JURY_DATABASE_URL")
    place = _parse(url.strip()) if url else home_dir() / "runs.db"
    if isinstance(place, Path):
        # Locks lie beside the real file, by whichever link it is reached.
        place = Path(os.path.realpath(place))
    with _finding:
        return _database(place, os.getpid())


@cache
def _database(place: Path | URL, process: int) -> Database:
    """One for each process, because a forked child must not use its parent's connections."""
    if isinstance(place, Path):
        return Sqlite(place)
    try:
        from design_jury.adapters.store.postgres import Postgres
    except ImportError as error:
        raise StoreError("A PostgreSQL run store needs psycopg: pip install 'design-jury[postgres]'.") from error
    try:
        return Postgres(place)
    except (ArgumentError, ValueError):
        raise _bad("has a host or a port that cannot be read") from None


def _parse(text: str) -> Path | URL:
    try:
        url = make_url(text)
        text.encode()  # These two raise here what the driver would raise unexplained.
        (url.host or "").encode("idna")
    except (ArgumentError, ValueError):
        raise _bad("cannot be read") from None
    if "\0" in text or "%00" in text:
        raise _bad("holds a NUL character")
    if url.get_backend_name() in _POSTGRES:
        # Part of the password would be taken for the host, and so be shown.
        if text.count("@") > 1 or "password=" in (url.password or ""):
            raise _bad("has a stray '@'; write any but the one before the host as %40")
        if url.port is not None and not 0 < url.port < 2**16:
            raise _bad("has a port outside 1 to 65535")
        return url
    if url.get_backend_name() != "sqlite":
        raise _bad("names neither SQLite nor PostgreSQL")
    if url.host or url.username or url.query or not url.database or url.database == ":memory:":
        raise _bad("must name a SQLite file, with no host and no options")
    return Path(os.path.expanduser(url.database))  # noqa: PTH111 (Path's raises for an unknown user.)


def _bad(fault: str) -> InputError:
    return InputError(
        f"The run store's URL (DESIGN_JURY_DATABASE_URL) {fault}. "
        "Use sqlite:///PATH or postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
    )
