"""Calls to Hugging Face that print nothing and fail with the cause and the fix."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from huggingface_hub import errors
from tqdm import tqdm  # type: ignore[import-untyped]

from design_jury.consensus.errors import InputError, JuryError, ModelError


@contextmanager
def visiting(repository: str) -> Iterator[None]:
    try:
        with _muted_on_this_thread():
            yield
    except JuryError:
        raise
    except Exception as error:  # The client raises errors of three transports, with no common base.
        raise _explained(repository, error) from error


def _explained(repository: str, error: Exception) -> JuryError:
    refusal = error.__cause__ if isinstance(error.__cause__, errors.HfHubHTTPError) else error
    status = refusal.response.status_code if isinstance(refusal, errors.HfHubHTTPError) else None
    if isinstance(refusal, errors.GatedRepoError):
        return InputError(f"{repository} is gated. Accept its terms on its Hugging Face page, and set HF_TOKEN.")
    if status in (401, 403, 404) or isinstance(error, errors.HFValidationError):
        return InputError(
            f"Hugging Face has no model {repository} that you may read. Check the name; if it is private, set HF_TOKEN."
        )
    # Only the first line, and no query: a download's address may be signed.
    cause = f"HTTP {status}" if status else str(error).partition("\n")[0].partition("?")[0] or type(error).__name__
    return ModelError(
        f"Could not download {repository} from Hugging Face: {cause!r}. Check the network and run again, "
        "or name a model that is on this disk as local/<file.gguf>."
    )


@contextmanager
def _muted_on_this_thread() -> Iterator[None]:
    """The client has a handler of its own on standard error. The host's handlers and threads are left as they are."""
    thread = threading.get_ident()

    def from_elsewhere(record: logging.LogRecord) -> bool:
        return threading.get_ident() != thread

    handlers = list(logging.getLogger("huggingface_hub").handlers)
    for handler in handlers:
        handler.addFilter(from_elsewhere)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(from_elsewhere)


def silent_bar(advance: Callable[[int], None]) -> type[Any]:
    """A progress bar class for the client, which draws nothing and passes on each count of bytes written."""

    class Bar(tqdm):  # type: ignore[misc]
        monitor_interval = 0

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, n: int = 1) -> None:
            advance(n)

        # Without these two, a Xet download opens a second bar and every byte counts twice.
        def update_transfer(self, n: int = 1) -> None: ...

        def set_transfer_postfix_str(self, text: str, refresh: bool = False) -> None: ...

    return Bar
