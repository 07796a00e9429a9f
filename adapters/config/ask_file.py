"""ask.yaml, laid over the product's own, and the choices that a question can come with."""

import re
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from design_jury.adapters.config.personas import Amount, Persona, Price, Text, ToolChoice
from design_jury.adapters.config.yaml_file import YamlFile, suggestion
from design_jury.consensus.choosing import Rule
from design_jury.consensus.plans import CHAIR, LARGEST_PANEL, AskPattern, Method
from design_jury.consensus.record import Record

PRODUCT_ASK = Path(__file__).parents[2] / "ask.yaml"
_PERSONA_KEYS = {"role", "goal", "backstory", "temperature"}
T = TypeVar("T")
Listed = Annotated[tuple[T, ...], BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)]


def _one_model(name: str) -> str:
    if "," in name:
        raise ValueError("should be one model")
    return name


OneModel = Annotated[Text, AfterValidator(_one_model)]


class Choices(Record):
    """The flags of `ask`, or a preset of them. None is not given."""

    pattern: Literal["auto", AskPattern] | None = None
    panel: Listed[Text] | None = None
    judge: OneModel | None = None
    chair: OneModel | None = None
    rounds: Annotated[int, Field(ge=1)] | None = None
    method: Method | None = None
    weights: Listed[Annotated[Amount, Field(gt=0)]] | None = None
    blend: bool | None = None
    web: bool | None = None
    max_tool_calls: Annotated[int, Field(ge=1, le=16)] | None = None
    max_words: Annotated[int, Field(ge=5, le=20_000)] | None = None
    seed: int | None = None


class ModelFacts(Record):
    price: Price | None = None
    context_window: Annotated[int, Field(ge=1024)] | None = None
    fallback_llm: Text | None = None


class Board(Record):
    adversary: Text
    members: Annotated[dict[str, Persona], Field(min_length=2, max_length=LARGEST_PANEL)]


class AskFile(Record):
    personas: dict[str, Persona] = Field(default_factory=dict)
    board: Board | None = None
    presets: dict[str, Choices] = Field(default_factory=dict)
    models: dict[str, ModelFacts] = Field(default_factory=dict)
    web_tools: tuple[ToolChoice, ...] = ()
    auto: tuple[Rule, ...] = ()


def load_ask(path: Path) -> AskFile:
    file = YamlFile(path)
    own = file.validate(AskFile, file.data)
    if path == PRODUCT_ASK:
        return own
    product = load_ask(PRODUCT_ASK)
    for name, persona in own.personas.items():
        if name not in product.personas:
            raise file.error(["personas", name], f"unknown persona. {suggestion(name, product.personas)}")
        _check_keys(file, ["personas", name], persona, _PERSONA_KEYS)
    if board := own.board:
        if board.adversary not in board.members:
            raise file.error(["board", "adversary"], f"no such member. {suggestion(board.adversary, board.members)}")
        for name, persona in board.members.items():
            if name == CHAIR or not re.fullmatch(r"\w[\w -]{0,59}", name):
                raise file.error(["board", "members", name], f"use letters, digits, `_` and `-`, and not `{CHAIR}`.")
            _check_keys(file, ["board", "members", name], persona, _PERSONA_KEYS | {"llm"})
    merged = {"personas": product.personas | own.personas, "presets": product.presets | own.presets}
    return product.model_copy(
        update={name: getattr(own, name) for name in own.model_fields_set if getattr(own, name) is not None} | merged
    )


def _check_keys(file: YamlFile, place: list[str], persona: Persona, allowed: set[str]) -> None:
    if idle := sorted(persona.model_fields_set - allowed):
        raise file.error([*place, idle[0]], f"this key has no effect here. Use only: {', '.join(sorted(allowed))}.")
