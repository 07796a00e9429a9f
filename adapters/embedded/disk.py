"""Room on the disk, checked before a long step starts."""

import shutil
from collections import Counter
from pathlib import Path

from design_jury.consensus.errors import ModelError


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def require_room(needs: list[tuple[Path, int]]) -> None:
    """Folders on one disk share its room."""
    needed: Counter[int] = Counter()
    for folder, size in needs:
        existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        device, free = existing.stat().st_dev, shutil.disk_usage(existing).free
        needed[device] += size
        if needed[device] > free:
            raise ModelError(
                f"The model needs {size_text(needed[device])} on the disk of {folder}, which has {size_text(free)} "
                "free. Make room, or move the download with HF_HUB_CACHE and the prepared model with "
                "DESIGN_JURY_MODELS."
            )
