"""Every call of a run. Resuming is running again, with the finished calls answered from here."""

import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Protocol

from design_jury.adapters.models.calls import Call, Request
from design_jury.consensus.usage import SeatSpend


class Keeper(Protocol):
    def record(self, call: Call) -> None: ...

    def retire(self, keys: Sequence[str]) -> None: ...


class Journal:
    def __init__(self, keeper: Keeper | None = None, earlier: Iterable[Call] = (), epoch: int = 0) -> None:
        """Each decision by a person begins an epoch, in which the same request is a new one."""
        self._epoch = epoch
        self._keeper = keeper
        self._lock = threading.Lock()
        self._asked: Counter[str] = Counter()
        self._finished: dict[str, Call] = {}
        self.spends: list[SeatSpend] = []
        for call in earlier:
            self._count(call)
            if call.outcome != "retried" and not call.retired:
                self._finished[call.key] = call

    def key(self, request: Request) -> str:
        fingerprint = request.fingerprint
        with self._lock:
            self._asked[fingerprint] += 1
            return f"{fingerprint}.{self._epoch}.{self._asked[fingerprint]}"

    def finished(self, key: str) -> Call | None:
        return self._finished.pop(key, None)

    def record(self, call: Call) -> None:
        self._count(call)
        if self._keeper:
            self._keeper.record(call)

    def retire(self, keys: Sequence[str]) -> None:
        if self._keeper and keys:
            self._keeper.retire(keys)

    def _count(self, call: Call) -> None:
        if call.spend:
            self.spends.append(call.spend)
