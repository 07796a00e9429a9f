"""The design-jury/ folder that `init` makes. A file that was meant to be used is never passed over in silence."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path

from design_jury.consensus.errors import InputError

PROJECT_FOLDER = Path("design-jury")
OPTIONS = ("agents", "tasks", "waivers")
_FOLDER_SPELLINGS = ("design-jury", "design_jury", ".design-jury")
_PRODUCT = Path(__file__).parents[1]


def project_file(option: str) -> Path:
    return PROJECT_FOLDER / f"{option}.yaml"


def refuse_misspelling(option: str, names: Iterable[str]) -> None:
    """`names` are those in the folder, which lacks the file for `option`."""
    for name in sorted(names):
        stem, _, suffixes = name.lower().partition(".")
        if suffixes in ("yaml", "yml", "yaml.txt") and get_close_matches(stem, [option], cutoff=0.8):
            raise InputError(f"{PROJECT_FOLDER / name} would not be read. Rename it to {option}.yaml.")


def find(option: str) -> Path | None:
    if project_file(option).exists():
        return project_file(option)
    refuse_misspelling(option, (path.name for path in PROJECT_FOLDER.glob("*")))
    return None


def passed_over(option: str) -> Path | None:
    """The nearest file that would be used from another folder, or if its own were spelt design-jury."""
    product = (_PRODUCT / f"{option}.yaml").resolve()
    for folder in _up_to_the_repository():
        for spelling in _FOLDER_SPELLINGS:
            for path in sorted(folder.glob(f"{spelling}/{option}.y*ml")):
                if path.resolve() != product:
                    return path
    return None


def _up_to_the_repository() -> Iterator[Path]:
    for depth in range(len(Path.cwd().parts)):
        folder = Path(*[".."] * depth)
        yield folder
        if any(folder.glob(".git")):
            return
