"""From command-line arguments to documents. All are read before any model is called."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from design_jury.adapters.documents import MAX_FILE_BYTES, find_documents, parse_document, read_document, text_document
from design_jury.consensus.document import Document
from design_jury.crew.cases import looks_like_a_path


def _standard_input() -> Document:
    return parse_document(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "stdin")


def read_brief(argument: str) -> Document:
    if argument == "-":
        return _standard_input()
    if os.path.lexists(argument) or looks_like_a_path(argument):
        return read_document(Path(argument))
    return text_document(argument, "brief")


def read_designs(arguments: Sequence[str]) -> list[tuple[Document, Path | None]]:
    paths = find_documents([Path(argument) for argument in arguments if argument != "-"])
    designs: list[tuple[Document, Path | None]] = [(read_document(path), path) for path in paths]
    return [(_standard_input(), None), *designs] if "-" in arguments else designs
