"""The route through LiteLLM, which is imported only when it is needed and left as the host had it."""

import importlib
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from design_jury.adapters.models.faults import Fault

# LiteLLM has only global switches against fetching its own lists, and against printing advice on each error.
_OFFLINE = {
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "true",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "true",
}
_lock = threading.Lock()
_restore = ExitStack()
_callers = 0


@contextmanager
def _unless_set(variables: dict[str, str]) -> Iterator[None]:
    added = {name: value for name, value in variables.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


@cache
def load() -> Any:
    with _lock, _unless_set(_OFFLINE | {"PYTHON_DOTENV_DISABLED": "1"}):
        return importlib.import_module("litellm")


@contextmanager
def _quiet(litellm: Any) -> Iterator[None]:
    """From the first of our calls in flight to the last."""
    global _callers
    with _lock:
        if not _callers:
            _restore.enter_context(_unless_set(_OFFLINE))
            _restore.callback(setattr, litellm, "suppress_debug_info", litellm.suppress_debug_info)
            litellm.suppress_debug_info = True
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if not _callers:
                _restore.close()


def complete(body: dict[str, Any], timeout: float, headers: dict[str, str]) -> dict[str, Any]:
    litellm = load()
    extra = {"extra_headers": dict(headers)} if headers else {}  # A copy, because LiteLLM adds the key to it.
    try:
        with _quiet(litellm):
            response = litellm.completion(**body, **extra, timeout=timeout, num_retries=0, max_retries=0)
    except Exception as error:
        answered = getattr(error, "litellm_response_headers", None) or getattr(error, "headers", None)
        text = str(error).partition("Traceback (most recent call last)")[0]
        raise Fault(text, getattr(error, "status_code", None), answered) from None
    completion: dict[str, Any] = response.model_dump(warnings=False)
    if completion.get("usage"):
        completion["usage"]["cost"] = response._hidden_params.get("response_cost")
    return completion
