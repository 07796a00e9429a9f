"""From the paths that a user typed to the files to review."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import NoReturn

from design_jury.adapters.documents.formats import SUFFIXES
from design_jury.consensus.errors import InputError

_SKIPPED_FOLDERS = {"node_modules", "design-jury-out"}


def find_documents(paths: Sequence[Path]) -> list[Path]:
    """Each file as given, and the supported files under each folder, sorted. No file comes twice."""
    found: dict[str, Path] = {}
    for path in paths:
        try:
            path.stat()
        except (OSError, ValueError) as error:
            raise unreadable(path, error) from error
        files = sorted(_walk(path)) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path.as_posix()} holds no documents. Looked for {', '.join(sorted(SUFFIXES))}.")
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def unreadable(path: Path, error: OSError | ValueError) -> InputError:
    name = path.as_posix()
    if url := re.match(r"([a-z][a-z\d+]+):/", name, re.I):  # A Path keeps one of the two slashes.
        return InputError(f"{url[1]}://… is a URL, and nothing is fetched. Save it as a file, and give its path.")
    if isinstance(error, PermissionError):
        return InputError(f"{name} cannot be read: permission denied. Check its permissions, or close it elsewhere.")
    if not isinstance(error, FileNotFoundError):
        return InputError(f"{name[:200]} cannot be read: {getattr(error, 'strerror', error)}. Check the path.")
    if path.is_symlink():
        return InputError(f"{name} is a link to a file that does not exist. Mend or remove the link.")
    close = _close_path(path)
    return InputError(
        f"{name} does not exist. " + (f"Did you mean {close.as_posix()}?" if close else "Check the path.")
    )


def _close_path(path: Path) -> Path | None:
    """The existing path that is spelled most like this one, step by step."""
    mended = Path()
    with suppress(OSError):
        for part in path.parts:
            if not (mended / part).exists():
                names = {entry.name.lower(): entry.name for entry in mended.iterdir()}
                close = get_close_matches(part.lower(), names, n=1, cutoff=0.7)
                if not close:
                    return None
                part = names[close[0]]
            mended /= part
        return mended
    return None


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS]
        for name in names:
            if not name.startswith((".", "~$")) and Path(name).suffix.lower() in SUFFIXES:
                yield Path(parent, name)


def _refuse(error: OSError) -> NoReturn:
    # Passing over a folder in silence would let its designs through unreviewed.
    raise unreadable(Path(error.filename), error) from error
