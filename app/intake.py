"""From command-line arguments to documents. All are read before any model is called."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from design_jury.adapters.documents import MAX_FILE_BYTES, find_documents, parse_document, read_document, text_document
from design_jury.app.outputs import is_output
from design_jury.consensus.document import Document
from design_jury.consensus.errors import InputError
from design_jury.crew.cases import looks_like_a_path, typed_question


def _standard_input() -> Document:
    return parse_document(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "stdin")


def read_brief(argument: str) -> Document:
    if argument == "-":
        return _standard_input()
    if os.path.lexists(argument):
        return read_document(Path(argument))
    if not looks_like_a_path(argument):
        return text_document(argument, "brief")
    try:
        return read_document(Path(argument))
    except InputError as error:
        advice = " If these words are the text itself, pass them on standard input, with -."
        raise InputError(f"{error}{advice if ' ' in argument.strip() else ''}") from error


def read_question(argument: str) -> Document:
    typed = None if argument == "-" or os.path.lexists(argument) else typed_question(argument)
    return typed or read_brief(argument)


def _designs_at(path: Path) -> list[Path]:
    files = [file for file in find_documents([path]) if file == path or not is_output(file)]
    if not files:
        raise InputError(f"{path.as_posix()} holds only what Design Jury wrote. To review one of its files, name it.")
    return files


def read_designs(arguments: Sequence[str]) -> list[tuple[Document, Path | None]]:
    paths = find_documents([file for argument in arguments if argument != "-" for file in _designs_at(Path(argument))])
    designs: list[tuple[Document, Path | None]] = [(read_document(path), path) for path in paths]
    return [(_standard_input(), None), *designs] if "-" in arguments else designs
