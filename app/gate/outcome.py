"""How a check ends, in the forms that a runner takes."""

import os
import uuid
from dataclasses import dataclass, field
from pathlib import Path

_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
NOTHING_CHANGED = "nothing_changed"


@dataclass(frozen=True)
class Outcome:
    status: str
    exit_code: int
    markdown: str
    annotations: list[str]
    reports: dict[str, Path] = field(default_factory=dict)

    def publish(self) -> None:
        print(*self.annotations, sep="\n")
        outputs = {"status": self.status, "exit-code": self.exit_code} | self.reports
        end = uuid.uuid4().hex
        _append("GITHUB_STEP_SUMMARY", self.markdown)
        _append("GITHUB_OUTPUT", "".join(f"{name}<<{end}\n{value}\n{end}\n" for name, value in outputs.items()))


def nothing_changed(any_match: bool) -> Outcome:
    said = "No design document was added or changed, so nothing was reviewed."
    if not any_match:
        said += " No file in the repository matches `paths`: check that input."
    note = annotation("notice" if any_match else "warning", "nothing changed", said)
    return Outcome(NOTHING_CHANGED, 0, f"## Nothing to review\n\n{said}\n", [note])


def annotation(level: str, title: str, message: str, file: str = "") -> str:
    place = f",file={file.translate(_PROPERTY)}" if file else ""
    return f"::{level} title=Design Jury%3A {title.translate(_PROPERTY)}{place}::{message.translate(_MESSAGE)}"


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(text)
