"""A run's progress as server-sent events. They are read from the store, so any server can go on with any stream."""

import asyncio
import json
from collections.abc import AsyncIterator

from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool

from design_jury.adapters.store import RunSummary, Store
from design_jury.consensus.errors import NoSuchRun, StoreError

POLL_SECONDS = 0.5
_SUMMARY = TypeAdapter(RunSummary)


async def follow(store: Store, run_id: str, after: int) -> AsyncIterator[dict[str, str]]:
    while True:
        try:
            # In this order, so that no event comes between the last that is read and the end.
            run = await run_in_threadpool(store.summary, run_id)
            events = await run_in_threadpool(store.jobs.events, run_id, after)
        except NoSuchRun:
            return
        except StoreError:
            await asyncio.sleep(POLL_SECONDS)
            continue
        for number, event in events:
            after = number
            yield {"id": str(number), "event": "progress", "data": json.dumps(event)}
        if run.in_progress:
            await asyncio.sleep(POLL_SECONDS)
        elif not events:
            yield {"event": "end", "data": json.dumps(_SUMMARY.dump_python(run, mode="json"))}
            return
