"""Everything that a run is configured with. It is stored with the run, and holds no key."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, ValidationError

from design_jury.adapters.config.agents_file import PRODUCT_AGENTS, load_agents
from design_jury.adapters.config.personas import Persona, Price, Text
from design_jury.adapters.config.tasks_file import PRODUCT_TASKS, RoundLimit, Threshold, load_tasks
from design_jury.adapters.evidence import read_evidence
from design_jury.adapters.models.naming import default_model, is_embedded, server_name
from design_jury.consensus.document import Document
from design_jury.consensus.errors import InputError
from design_jury.consensus.record import Record
from design_jury.consensus.rules import Rules

R = TypeVar("R", bound=Record)


class Limits(Record):
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    max_cost: Annotated[float, Field(gt=0)] | None = None
    timeout: Annotated[float, Field(gt=0, le=86_400)] | None = None
    max_concurrency: Annotated[int, Field(ge=1, le=1000)] | None = None


class Options(Limits):
    """What a caller may choose, on the command line or in Python."""

    agents: Path = PRODUCT_AGENTS
    tasks: Path = PRODUCT_TASKS
    model: Text | None = None
    threshold: Threshold | None = None
    max_rounds: RoundLimit | None = None
    evidence: Path | None = None
    waivers: Path | None = None
    fresh: bool = False

    @property
    def limits(self) -> Limits:
        return Limits(**self.model_dump(include=set(Limits.model_fields)))


def checked(kind: type[R], **values: Any) -> R:
    """Options or Limits from arguments, of which None means not given."""
    try:
        return kind.model_validate({name: value for name, value in values.items() if value is not None})
    except ValidationError as invalid:
        first = invalid.errors()[0]
        problem = first["msg"].removeprefix("Value error").partition(" ")[2]
        raise InputError(f"{first['loc'][0]} {problem}, not {first['input']!r}.") from None


class ReportPlace(Record):
    folder: str
    several: bool
    """Each run has a subfolder."""


class Settings(Record):
    personas: dict[str, Persona]
    """Each with its `llm` filled in."""
    prompts: dict[str, str]
    rules: Rules
    limits: Limits
    evidence: tuple[Document, ...] = ()
    fresh: bool = False
    server: str | None = None
    """LITELLM_BASE_URL, without any login."""
    notes: tuple[str, ...] = ()
    reports: ReportPlace | None = None
    """Where the command line wrote, so that `resume` and `decide` write there too."""

    @property
    def prices(self) -> dict[str, Price]:
        return {persona.llm: persona.price for persona in self.personas.values() if persona.llm and persona.price}

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(model for persona in self.personas.values() for model in persona.models))


def load_settings(options: Options, *, embedded_by_default: bool = False) -> Settings:
    personas, notes = load_agents(options.agents)
    tasks = load_tasks(options.tasks)
    evidence = read_evidence(options.evidence) if options.evidence else ()
    for name, persona in personas.items():
        model = persona.llm or options.model or default_model(name, embedded_by_default)
        personas[name] = persona = persona.model_copy(update={"llm": model})
        if persona.must_cite and not evidence:
            raise InputError(
                f"{options.agents}: {name} has `must_cite`, but there are no sources. Pass --evidence DIR."
            )
        if persona.weight is not None and any(map(is_embedded, persona.models)):
            if persona.must_cite or persona.tools:
                raise InputError(
                    f"{options.agents}: {name} needs tools, which the embedded model cannot use. Set `llm`."
                )
            if evidence:
                notes.append("Seats on the embedded model do not consult the evidence.")
    return Settings(
        personas=personas,
        prompts=tasks.prompts,
        rules=Rules(
            seats=tuple(persona.seat(name) for name, persona in personas.items() if persona.weight is not None),
            threshold=tasks.threshold if options.threshold is None else options.threshold,
            max_rounds=options.max_rounds or tasks.max_rounds,
        ),
        limits=options.limits,
        evidence=evidence,
        fresh=options.fresh,
        server=server_name(),
        notes=tuple(dict.fromkeys(notes)),
    )
