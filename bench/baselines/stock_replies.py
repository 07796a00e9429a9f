"""The stock crew's manager at its best: it makes no needless delegation, and passes on no more than a worker needs."""

import json
from dataclasses import dataclass

from scripted import FLAW, MENDED, Say, Seen, behave, tool

_EDITS = json.dumps({"edits": [{"find": FLAW, "replace": MENDED}]})
_REVISED = f"The architect's edits: {_EDITS}"


@dataclass(frozen=True)
class StockReplies:
    job: dict
    batched: bool
    briefed: bool

    def __call__(self, seen: Seen) -> object:
        if seen.seat == "manager":
            return self._manage(sum(message["role"] == "tool" for message in seen.messages))
        if _REVISED in seen.text:
            seen.text = seen.text.replace(FLAW, MENDED)  # A briefed reviewer has the original, and applies the edits.
        return behave(seen)

    def _manage(self, done: int) -> Say:
        for turn in self._turns():
            if done < len(turn):
                due = turn[done:] if self.batched else turn[done : done + 1]
                return Say(tool_calls=due, finish="tool_calls")
            done -= len(turn)
        return Say(f"Approved. {_REVISED}")

    def _turns(self) -> list[list[dict]]:
        design, seats = self.job["design"], self.job["seats"]
        return [
            [self._delegate(seat, "Review.", design) for seat in seats if not seat["compares"]],
            [self._delegate(self.job["architect"], f"Resolve this objection: {FLAW}", design)],
            [self._delegate(seat, f"Review again. {_REVISED}", design.replace(FLAW, MENDED)) for seat in seats],
        ]

    def _delegate(self, member: dict, task: str, design: str) -> dict:
        context = "You have the design." if self.briefed else f"<design-1>\n{design}\n</design-1>"
        call = tool("delegate_work_to_coworker", coworker=member["role"], task=task, context=context).tool_calls[0]
        return call | {"id": f"{member['role']}: {task[:7]}"}
