"""The waivers file, which teams keep in git."""

from io import StringIO
from pathlib import Path

from ruamel.yaml import YAML

from design_jury.adapters.config.yaml_file import YamlFile
from design_jury.consensus.errors import InputError
from design_jury.consensus.record import Record
from design_jury.consensus.waivers import Waiver


class _Waivers(Record):
    waivers: tuple[Waiver, ...] | None = None


def repository_name(path: Path) -> str:
    """How a waiver names a file: from the root of its git repository, else from the current folder."""
    path = path.resolve()
    root = next((folder for folder in path.parents if (folder / ".git").exists()), Path.cwd())
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def load_waivers(path: Path) -> tuple[Waiver, ...]:
    file = YamlFile(path)
    return file.validate(_Waivers, file.data).waivers or ()


def add_waiver(path: Path, waiver: Waiver) -> None:
    """Keeps the file's comments and its other entries."""
    data = {}
    if path.exists():
        load_waivers(path)
        data = YamlFile(path).data
    entries = data["waivers"] = data.get("waivers") or []
    entries.append(waiver.model_dump(exclude_none=True))
    text, yaml = StringIO(), YAML()
    yaml.width = 120
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(data, text)
    draft = path.with_name(f".{path.name}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(text.getvalue(), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
