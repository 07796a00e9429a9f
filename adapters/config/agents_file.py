"""agents.yaml. CrewAI drops unknown keys in silence, so a misspelt `hard_gate` would switch a gate off."""

import re
from pathlib import Path

from design_jury.adapters.config.personas import Persona
from design_jury.adapters.config.prompts import PLACEHOLDER
from design_jury.adapters.config.yaml_file import YamlFile
from design_jury.consensus.rules import ARCHITECT, MANAGER, REQUIREMENTS

PRODUCT_AGENTS = Path(__file__).parents[2] / "agents.yaml"
MAX_AGENTS = 50
_REVIEWER_KEYS = ("weight", "hard_gate", "rubric", "must_cite", "tools", "max_tool_calls")
# Ordinary CrewAI keys for things that the protocol fixes.
_OVERRULED_KEYS = (
    "allow_delegation",
    "cache",
    "max_execution_time",
    "max_iter",
    "max_retry_limit",
    "max_rpm",
    "memory",
    "reasoning",
    "respect_context_window",
    "verbose",
)


def load_agents(path: Path) -> tuple[dict[str, Persona], list[str]]:
    """The personas, and notes on what was ignored."""
    file = YamlFile(path)
    if len(file.data) > MAX_AGENTS:
        raise file.error((), f"more than the limit of {MAX_AGENTS} agents.")
    personas = {name: _persona(file, name) for name in file.data}
    if not any(persona.weight for name, persona in personas.items() if name != REQUIREMENTS):
        raise file.error((), "there is no reviewer. Give at least one agent a `weight` above 0.")
    if not {MANAGER, ARCHITECT} <= personas.keys():
        product, _ = load_agents(PRODUCT_AGENTS)
        personas = {name: product[name] for name in (MANAGER, ARCHITECT)} | personas
    ignored = [key for key in _OVERRULED_KEYS if any(key in entry for entry in file.data.values())]
    return personas, [f"These CrewAI keys in {path.name} have no effect: {', '.join(ignored)}."] if ignored else []


def _persona(file: YamlFile, name: object) -> Persona:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w -]{0,59}", name):
        raise file.error([str(name)], "name an agent with up to 60 letters, digits, `_` and `-`.")
    if name.lower() in (MANAGER, ARCHITECT, REQUIREMENTS) and not name.islower():
        raise file.error([name], f"this name is reserved. Write it as `{name.lower()}`.")
    entry = file.data[name]
    if isinstance(entry, dict):
        entry = {key: value for key, value in entry.items() if key not in _OVERRULED_KEYS}
    persona = file.validate(Persona, entry, [name])

    if name in (MANAGER, ARCHITECT):
        if key := next((key for key in _REVIEWER_KEYS if key in entry), None):
            raise file.error([name, key], f"only reviewers have this key, and the {name} is none. Remove it.")
    elif persona.weight is None:
        advice = f"Add one (0 for a gate or advice only), or name the agent `{MANAGER}` or `{ARCHITECT}`."
        raise file.error([name], f"a reviewer needs a `weight`. {advice}")
    for key in ("role", "goal", "backstory"):
        if found := PLACEHOLDER.search(getattr(persona, key)):
            raise file.error([name, key], f"unknown placeholder {found[0]}. A persona takes none: write the text out.")
    ids = [check.id.casefold() for check in persona.rubric]
    for index, check_id in enumerate(ids):
        if check_id in ids[:index]:
            raise file.error([name, "rubric", index, "id"], f"duplicate check id `{check_id}`. Rename one.")
    return persona
