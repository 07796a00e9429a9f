"""What the runner tells the action: its inputs, and the event."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from design_jury.consensus.errors import InputError


def given(name: str) -> str:
    return os.environ.get(f"GATE_{name.upper()}", "").strip()


@dataclass(frozen=True)
class Job:
    checkout: Path
    scratch: Path
    event: dict[str, Any]

    @classmethod
    def current(cls) -> "Job":
        return cls(
            checkout=Path(os.environ["GITHUB_WORKSPACE"], given("checkout")).resolve(),
            scratch=Path(os.environ["RUNNER_TEMP"], "design-jury").resolve(),
            event=json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()),
        )

    @property
    def pull_request(self) -> dict[str, Any]:
        return self.event.get("pull_request") or {}


def pathspecs() -> list[str]:
    globs = [line.strip() for line in given("paths").splitlines() if line.strip()]
    if all(glob.startswith("!") for glob in globs):
        raise InputError("`paths` selects nothing. Give one glob a line, such as docs/design/**.")
    return [f":(glob,icase,exclude){glob[1:]}" if glob[0] == "!" else f":(glob,icase){glob}" for glob in globs]


def wants_comment() -> bool:
    if given("comment").lower() not in ("", "true", "false"):
        raise InputError(f"`comment` should be true or false, not {given('comment')!r}.")
    return given("comment").lower() == "true"
