"""A run, for a caller in an event loop."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from design_jury.adapters.models.pacing import in_background
from design_jury.crew.progress import Progress
from design_jury.crew.session import Caller

T = TypeVar("T")


async def awaited(start: Callable[[Caller], T], progress: Progress | None = None) -> T:
    """Cancelling the awaiting task stops the run's model calls, and leaves the run resumable."""
    caller = Caller(progress or Progress())
    outcome = asyncio.wrap_future(in_background(partial(start, caller)))
    try:
        return await asyncio.shield(outcome)
    except asyncio.CancelledError:
        caller.cancelled.set()
        outcome.add_done_callback(asyncio.Future.exception)  # Or asyncio would log it as never retrieved.
        raise
