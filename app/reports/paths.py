from pathlib import Path


def from_here(name: str) -> str | None:
    """A document's path from the working folder, or None if it lies outside."""
    path = Path(name)
    if not path.is_absolute() and ".." not in path.parts:
        return path.as_posix()
    path, here = path.parent.resolve() / path.name, Path.cwd().resolve()
    return path.relative_to(here).as_posix() if path.is_relative_to(here) else None
