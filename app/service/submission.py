"""What a caller may ask for. No field names a path, an address, a tool or the threshold."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from design_jury.consensus.plans import LARGEST_PANEL, Pattern
from design_jury.consensus.record import Record

Name = Annotated[str, Field(min_length=1, max_length=200)]
Panel = Annotated[list[Name], Field(min_length=1, max_length=LARGEST_PANEL)]


class Submission(Record):
    """A `design` to review, a `brief` to draft from, both, or a `question`."""

    model_config = ConfigDict(extra="forbid")

    design: str | None = None
    brief: str | None = None
    question: str | None = None
    name: Name | None = Field(default=None, description="What reports call the document. Its suffix gives the markup.")
    revise: bool | None = Field(default=None, description="Let the architect mend a design. A drafted one always is.")
    fresh: bool | None = Field(default=None, description="Reuse no stored critique.")
    pattern: Pattern | Literal["auto"] | None = None
    model: Name | None = None
    panel: Panel | None = None
    judge: Name | None = None
    chair: Name | None = None
    preset: Name | None = None
    rounds: Annotated[int, Field(ge=1, le=20)] | None = Field(default=None, description="The most rounds.")
    max_tokens: Annotated[int, Field(gt=0)] | None = Field(default=None, description="A budget below the service's.")
    max_cost: Annotated[float, Field(gt=0)] | None = Field(default=None, description="The same, in dollars.")

    @property
    def topic(self) -> str:
        """What `auto` chooses by, and the run is listed under."""
        return self.question or ""


class FollowUp(Submission):
    """Its question holds a whole conversation."""

    last_message: str

    @property
    def topic(self) -> str:
        return self.last_message
