"""Column types that give back on either database exactly what they were given."""

import hashlib
from datetime import UTC, datetime

from sqlalchemy import DateTime, Dialect, Text, TypeDecorator


def escape(text: str) -> str:
    return text.encode("unicode_escape").decode("ascii")


class Escaped(TypeDecorator[str]):
    """PostgreSQL takes no NUL in text, and neither database takes the lone surrogates of an undecodable file name."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else escape(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else value.encode().decode("unicode_escape")


class Hashed(TypeDecorator[str]):
    """Text that is only ever looked up, and may be too long for an index."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else hashlib.sha256(value.encode(errors="surrogatepass")).hexdigest()


class Moment(TypeDecorator[datetime]):
    """Always UTC, because SQLite drops the zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))
