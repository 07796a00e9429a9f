"""A file, bytes or a string becomes a Document."""

import hashlib
import re
import stat
from pathlib import Path

from design_jury.adapters.documents import references
from design_jury.adapters.documents.conversion import convert
from design_jury.adapters.documents.decoding import clean, decode, usual_newline
from design_jury.adapters.documents.finder import unreadable
from design_jury.adapters.documents.formats import binary_format, text_format
from design_jury.adapters.documents.inline_data import omit_inline_data
from design_jury.adapters.documents.limits import MAX_CHARS, MAX_FILE_BYTES, check_limit
from design_jury.adapters.documents.web_charset import declared_charset
from design_jury.consensus.document import Document, Markup
from design_jury.consensus.errors import InputError

_VISIBLE = re.compile(r"[^\s\x00-\x1f\u200b-\u200f\u2060\ufeff]")


def read_document(path: Path) -> Document:
    return parse_document(_read_bytes(path), path.as_posix())


def parse_document(data: bytes, name: str) -> Document:
    name = clean(name)
    check_limit(name, len(data), MAX_FILE_BYTES, "bytes")
    if not data:
        raise _empty(name)
    source = {"file_sha256": hashlib.sha256(data).hexdigest()}
    if packed := binary_format(data, name):
        return convert(packed, data, name).model_copy(update=source)
    text, encoding = decode(data, name, declared_charset(data))
    kind = text_format(text, name)
    if kind == "html":
        return convert("html", omit_inline_data(clean(text)).encode(), name).model_copy(update=source)
    return _as_written(text, name, kind).model_copy(update={**source, "encoding": encoding})


def text_document(text: str, name: str) -> Document:
    """Text is kept as written. It counts as Markdown unless the name has the suffix of another text format."""
    name = clean(name)
    check_limit(name, len(text), MAX_FILE_BYTES, "characters with inline pictures")
    if "\0" in text:
        raise InputError(f"{name} holds NUL characters, so it is binary data or was decoded wrongly. Pass text.")
    kind = text_format("", name)
    return _as_written(text, name, "markdown" if kind == "html" else kind)


def read_text(path: Path) -> str:
    """Any text file as users save it: decoded, with LF line ends and no byte order mark."""
    text, _ = decode(_read_bytes(path), path.as_posix())
    return clean(text)


def _as_written(original: str, name: str, markup: Markup) -> Document:
    text = omit_inline_data(clean(original))
    check_limit(name, len(text), MAX_CHARS, "characters of text")
    if not _VISIBLE.search(text):
        raise _empty(name)
    return Document(
        name=name,
        text=text,
        markup=markup,
        newline=usual_newline(original),
        unread_images=references.images(text, markup),
        unread_includes=references.includes(text, markup),
    )


def _read_bytes(path: Path) -> bytes:
    name = path.as_posix()
    try:
        status = path.stat()
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from error
    if stat.S_ISDIR(status.st_mode):
        raise InputError(f"{name} is a folder. Name a file in it.")
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{name} is a pipe, socket or device, not a regular file. Save its content to a file.")
    check_limit(name, status.st_size, MAX_FILE_BYTES, "bytes")
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def _empty(name: str) -> InputError:
    return InputError(f"{name} is empty. Check that it was saved, and that it is the one you meant.")
