"""Where Design Jury keeps what outlives a run."""

import os
from pathlib import Path

import platformdirs


def home_dir() -> Path:
    return Path(os.environ.get("DESIGN_JURY_HOME") or platformdirs.user_data_dir("design-jury")).expanduser()


def models_dir() -> Path:
    default = platformdirs.user_cache_path("design-jury") / "models"
    return Path(os.environ.get("DESIGN_JURY_MODELS") or default).expanduser()
