"""A request, its reply, and the journal's record of both. They are stored, so fields are only ever added."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from design_jury.consensus.document import text_sha256
from design_jury.consensus.record import Record
from design_jury.consensus.usage import SeatSpend

Message = dict[str, Any]


class Request(Record):
    seat: str
    model: str
    messages: tuple[Message, ...]
    max_tokens: int
    temperature: float = 0
    tools: tuple[dict[str, Any], ...] = ()
    tools_are_optional: bool = False
    """A model with no native tool calls is not told of them, and just answers."""
    json_schema: dict[str, Any] | None = None
    """The reply is JSON. Only the embedded model is held to the schema."""
    choices: tuple[str, ...] = ()
    """The reply is one of these. Only the embedded model is held to them."""
    weigh: tuple[str, ...] = ()
    """Words whose odds of opening the reply are wanted. Only for the embedded model."""

    @property
    def fingerprint(self) -> str:
        # Without defaults, so that a field added later does not orphan stored journals.
        return text_sha256(self.model_dump_json(exclude_defaults=True))


class Reply(Record):
    text: str = ""
    tool_calls: tuple[dict[str, Any], ...] = ()
    reasoning: dict[str, Any] = Field(default_factory=dict)
    """Fields that some providers want back, unchanged, with the results of the tool calls."""
    cut_off: bool = False
    odds: dict[str, float] = Field(default_factory=dict)
    """The log probability of each word that the request weighs."""


class Call(Record):
    """One request sent to a provider, and what came of it."""

    key: str
    """The request's fingerprint, and which time of asking this is."""
    at: datetime
    seconds: float
    request: Request
    outcome: Literal["replied", "retried", "too_long", "failed"]
    reply: Reply | None = None
    error: str | None = None
    window: int | None = None
    """With `too_long`, the context window that the provider gave away."""
    spend: SeatSpend | None = None
    """None when the provider refused the request or never answered, and so charged nothing."""
    estimated: bool = False
    """The provider reported no usage."""
    retired: bool = False
    """It led to a dead end, so a resume makes it again."""
