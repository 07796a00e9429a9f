"""The embedded model: fetched once, prepared once, and served from this process."""

from design_jury.adapters.embedded.contract import CONTEXT_WINDOW, DEFAULT_MODEL, Endpoint, Watcher
from design_jury.adapters.embedded.meaning import closeness, prepare_encoder
from design_jury.adapters.embedded.preparation import is_prepared
from design_jury.adapters.embedded.registry import serve

__all__ = [
    "CONTEXT_WINDOW",
    "DEFAULT_MODEL",
    "Endpoint",
    "Watcher",
    "closeness",
    "is_prepared",
    "prepare_encoder",
    "serve",
]
