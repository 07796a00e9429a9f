"""From a question's flags, its preset and `auto` to the choices that its pattern runs with."""

from pathlib import Path

from design_jury.adapters.config.ask_file import PRODUCT_ASK, AskFile, Choices
from design_jury.adapters.config.personas import Text
from design_jury.adapters.config.yaml_file import suggestion
from design_jury.consensus.choosing import choose
from design_jury.consensus.errors import InputError
from design_jury.consensus.plans import SHAPES, Pattern, Span

_FOR_ANY_PANEL = ("max_words", "seed")
_OF_ONE_PATTERN = ("method", "weights", "blend", "web", "max_tool_calls")


class AskOptions(Choices):
    config: Path = PRODUCT_ASK
    preset: Text | None = None


def settle(options: AskOptions, file: AskFile, question: str) -> tuple[Pattern, Choices, str | None]:
    """The pattern, the choices that apply to it, and why `auto` took it.

    What was asked of a named pattern must fit it. What came from a preset, or was left to `auto`, is cut to fit.
    """
    if options.preset and options.preset not in file.presets:
        raise InputError(f"There is no preset {options.preset!r}. {suggestion(options.preset, file.presets)}")
    given = options.model_dump(include=set(Choices.model_fields), exclude_none=True)
    preset = file.presets[options.preset].model_dump(exclude_none=True) if options.preset else {}
    if "panel" in given:
        preset.pop("weights", None)
    values = preset | given
    named, because = values.pop("pattern", "auto"), None
    pattern: Pattern = named
    if named == "auto":
        if own := [name for name in _OF_ONE_PATTERN if given.get(name)]:
            raise InputError(f"Name a pattern for `{own[0]}`: auto might choose one that has no use for it.")
        size = len(values.get("panel", ()))
        possible = [name for name in SHAPES if not size or _panel_size(name, size, file) <= size]
        pattern, because = choose(question, file.auto, possible)
        given = {}

    shape = SHAPES[pattern]
    takes = {"panel", *shape.options, *_FOR_ANY_PANEL * (pattern != "graph"), *["rounds"] * (shape.rounds.most > 1)}
    if idle := [name for name, value in given.items() if name not in {*takes, "pattern"} and value is not False]:
        raise InputError(
            f"`{idle[0]}` has no effect on the pattern {pattern}. Leave it out, or choose another pattern."
        )
    values = {name: value for name, value in values.items() if name in takes}
    if "rounds" in given and given["rounds"] not in shape.rounds:
        raise InputError(f"{pattern} takes {_in_words(shape.rounds)} rounds, not {given['rounds']}.")
    if "rounds" in values:
        values["rounds"] = _nearest(shape.rounds, values["rounds"])
    if (panel := values.get("panel")) is not None:
        size = _panel_size(pattern, len(panel), file)
        if size > len(panel) or (size < len(panel) and "panel" in given):
            wanted = f"1 or {_board_size(file)}" if pattern == "board" else _in_words(shape.panel)
            raise InputError(f"{pattern} takes a panel of {wanted}, not {len(panel)}. A panel may repeat a model.")
        values["panel"] = panel[:size]
    members = len(values.get("panel", ())) or shape.panel.usual
    if len(values.get("weights", range(members))) != members:
        raise InputError(f"Give one weight for each of the {members} members, not {len(values['weights'])}.")
    if "weights" in given and members == 2:
        raise InputError("`weights` has no effect on two members, since only the judge votes.")
    if "max_tool_calls" in given and not values.get("web"):
        raise InputError("`max_tool_calls` has no effect without `web`.")
    if pattern == "vote" and "chair" in given and not values.get("blend"):
        raise InputError("`chair` has no effect on a vote without `blend`.")
    return pattern, Choices(**values), because


def _panel_size(pattern: Pattern, size: int, file: AskFile) -> int:
    """The size nearest to this one that the pattern takes."""
    if pattern == "board":
        return _board_size(file) if size >= _board_size(file) else 1
    return _nearest(SHAPES[pattern].panel, size)


def _board_size(file: AskFile) -> int:
    return len(file.board.members) if file.board else 0


def _nearest(span: Span, number: int) -> int:
    return max(span.least, min(span.most, number))


def _in_words(span: Span) -> str:
    return str(span.least) if span.least == span.most else f"{span.least} to {span.most}"
