"""The route through LiteLLM, which is imported only when it is needed and left as the host had it."""

import importlib
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from design_jury.adapters.models.faults import Fault

# Otherwise importing it fetches a price list, and loads whichever .env it finds.
_WHILE_IMPORTING = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "PYTHON_DOTENV_DISABLED": "1"}
_lock = threading.Lock()
_callers = 0
_host_suppressed = False


def load() -> Any:
    with _lock:
        added = [] if "litellm" in sys.modules else [name for name in _WHILE_IMPORTING if name not in os.environ]
        os.environ.update({name: _WHILE_IMPORTING[name] for name in added})
        try:
            return importlib.import_module("litellm")
        finally:
            for name in added:
                del os.environ[name]


@contextmanager
def _quiet(litellm: Any) -> Iterator[None]:
    """LiteLLM prints advice on each error, and has only a global switch for it."""
    global _callers, _host_suppressed
    with _lock:
        if not _callers:
            _host_suppressed, litellm.suppress_debug_info = litellm.suppress_debug_info, True
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if not _callers:
                litellm.suppress_debug_info = _host_suppressed


def complete(body: dict[str, Any], timeout: float) -> dict[str, Any]:
    litellm = load()
    try:
        with _quiet(litellm):
            response = litellm.completion(**body, timeout=timeout, num_retries=0, max_retries=0)
    except Exception as error:
        headers = getattr(error, "litellm_response_headers", None) or getattr(error, "headers", None)
        text = str(error).partition("Traceback (most recent call last)")[0]
        raise Fault(text, getattr(error, "status_code", None), headers) from None
    completion: dict[str, Any] = response.model_dump(warnings=False)
    if completion.get("usage"):
        completion["usage"]["cost"] = response._hidden_params.get("response_cost")
    return completion
