"""Records as compressed JSON. It imports Pydantic only to read one, which listing runs never does."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from design_jury.consensus.errors import StoreError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

    from design_jury.consensus.entries import Entry
    from design_jury.consensus.record import Record

R = TypeVar("R", bound="Record")


def to_json(record: Record) -> str:
    # Pydantic's own JSON refuses a lone surrogate, which a model's reply or a file's name can hold.
    return json.dumps(record.model_dump(), ensure_ascii=False, separators=(",", ":"), default=_plain)


def pack(value: Record | str) -> bytes:
    text = value if isinstance(value, str) else to_json(value)
    return zlib.compress(text.encode(errors="surrogatepass"))


def unpack(payload: bytes) -> str:
    return zlib.decompress(payload).decode(errors="surrogatepass")


def unpack_record(kind: type[R], payload: bytes) -> R:
    return kind.model_validate(json.loads(unpack(payload)))


def unpack_entry(payload: bytes) -> Entry:
    return _entries().validate_python(json.loads(unpack(payload)))


@contextmanager
def unpacking(run_id: str) -> Iterator[None]:
    try:
        yield
    except (zlib.error, ValueError, LookupError):
        raise StoreError(
            f"The stored run {run_id} is damaged, or was written by a newer Design Jury. "
            "Upgrade, restore the store from a backup, or delete that run."
        ) from None


def _plain(value: object) -> object:
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value)


@cache
def _entries() -> TypeAdapter[Entry]:
    from pydantic import TypeAdapter

    from design_jury.consensus.entries import Entry

    return TypeAdapter(Entry)
