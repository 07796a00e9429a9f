"""What all runs in this process know about a provider: calls in flight, a pause, and what each model refused."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

from design_jury.adapters.models.dialect import Dialect
from design_jury.adapters.models.faults import NO_REPLY, Fault
from design_jury.consensus.errors import Cancelled

LONGEST_PAUSE = 120.0
POLL_SECONDS = 0.1
T = TypeVar("T")


def pause(seconds: float, cancelled: threading.Event) -> None:
    if cancelled.wait(seconds):
        raise Cancelled("The run was interrupted.")


def in_background(work: Callable[[], T]) -> Future[T]:
    """On a daemon thread, which can be abandoned without holding up the end of the process."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def within(seconds: float, cancelled: threading.Event, work: Callable[[], T]) -> T:
    """An HTTP client's time-out is for each read, so it never ends a reply that trickles."""
    future, deadline = in_background(work), time.monotonic() + seconds
    while not wait([future], POLL_SECONDS).done:
        pause(0, cancelled)
        if time.monotonic() > deadline:
            raise Fault(f"{NO_REPLY} {seconds:g} s")
    return future.result()


class Provider:
    def __init__(self) -> None:
        self.dialects: dict[str, Dialect] = {}
        self._changed = threading.Condition()
        self._in_flight = 0
        self._paused_until = 0.0

    @contextmanager
    def turn(self, cap: int, cancelled: threading.Event) -> Iterator[None]:
        with self._changed:
            while self._in_flight >= cap:
                self._changed.wait(POLL_SECONDS)
                pause(0, cancelled)
            self._in_flight += 1
        try:
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def backoff_after(self, fault: Fault, usual: float) -> float:
        """How long the caller alone should wait. A rate limit pauses everyone."""
        if fault.retry_after is None and fault.status != 429:
            return usual
        with self._changed:
            seconds = usual if fault.retry_after is None else fault.retry_after
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        return 0

    def wait_out_pause(self, cancelled: threading.Event) -> bool:
        """False if the provider has asked for a longer pause than a run should sit through."""
        while 0 < (left := self._paused_until - time.monotonic()) <= LONGEST_PAUSE:
            pause(left, cancelled)
        pause(0, cancelled)
        return left <= 0


_providers: dict[str, Provider] = {}


def provider_named(name: str) -> Provider:
    return _providers.setdefault(name, Provider())
