"""Files as commits hold them. The working tree is no source: links and .gitattributes decide what it shows."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from design_jury.consensus.errors import InputError

_SECONDS = 600
_LINK, _SUBMODULE = "120000", "160000"
_LFS_POINTER = b"version https://git-lfs."


@dataclass(frozen=True)
class Content:
    id: str
    readable: bool = True
    """False for a submodule, and for a link that leads to no file of the same commit."""


@dataclass(frozen=True)
class Repository:
    root: Path

    def git(self, *arguments: str, given: str = "", into: IO[bytes] | None = None) -> str:
        try:
            done = subprocess.run(
                ["git", "-C", str(self.root), *arguments],
                input=os.fsencode(given),
                stdout=into or subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
                timeout=_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise InputError(f"git {arguments[0]} did not run: {error}.") from error
        if done.returncode:
            raise InputError(f"git {arguments[0]} failed: {os.fsdecode(done.stderr).strip()}")
        return os.fsdecode(done.stdout or b"").removesuffix("\n")

    def maybe(self, *arguments: str) -> str | None:
        try:
            return self.git(*arguments)
        except InputError:
            return None

    def parents(self, commit: str) -> list[str]:
        """From the commit itself, since a shallow checkout hides them from every other command."""
        headers = self.git("cat-file", "commit", commit).partition("\n\n")[0]
        return [line.removeprefix("parent ") for line in headers.split("\n") if line.startswith("parent ")]

    def files(self, commit: str, pathspecs: Sequence[str]) -> dict[str, Content]:
        # Unlike ls-tree, a diff takes globs.
        empty = self.git("hash-object", "-t", "tree", "--stdin")
        fields = self.git("diff-tree", "-r", "-z", "--no-renames", empty, commit, "--", *pathspecs).split("\0")
        found = {}
        for details, name in zip(fields[:-1:2], fields[1::2], strict=True):
            _, mode, _, id_, _ = details.split()
            target = self.file(commit, name) if mode == _LINK and name.isprintable() else None
            found[name] = target if target and target.readable else Content(id_, mode not in (_LINK, _SUBMODULE))
        return found

    def file(self, commit: str, name: str) -> Content | None:
        """Follows links, but only inside the commit."""
        answer = self.git("cat-file", "--batch-check", "--follow-symlinks", given=f"{commit}:{name}\n")
        if answer == f"{commit}:{name} missing":
            return None
        id_, kind = answer.split()[:2]
        return Content(id_, kind == "blob")

    def copy(self, name: str, content: Content, folder: Path) -> Path:
        if not content.readable:
            raise InputError(f"{name} leads to no file in the repository. Replace the link with the file itself.")
        target = folder / name
        if not target.resolve().is_relative_to(folder.resolve()) or target.exists():
            raise InputError(f"{name} cannot be told from another path on this system. Rename it.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            self.git("cat-file", "blob", content.id, into=file)
        return target

    def fill_from_lfs(self, name: str, copy: Path) -> None:
        """Only the checkout has what a Git LFS pointer of HEAD stands for."""
        source = self.root / name
        with copy.open("rb") as file:
            is_pointer = file.read(len(_LFS_POINTER)) == _LFS_POINTER
        if is_pointer and source.is_file() and source.resolve() == source:
            shutil.copyfile(source, copy)
