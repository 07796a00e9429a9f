"""Search and fetch, from crewai-tools. It refuses private addresses, on every redirect and again when it connects."""

import os
from collections.abc import Sequence

from crewai.tools import BaseTool

from design_jury.adapters.config.personas import ToolChoice
from design_jury.consensus.errors import InputError
from design_jury.tools.evidence import named_tool

ALLOW_PRIVATE = "CREWAI_TOOLS_ALLOW_UNSAFE_PATHS"


def web_tools(seat: str, choices: Sequence[ToolChoice]) -> tuple[list[BaseTool], list[str]]:
    """The tools that can work, and what the report must say of them."""
    tools, warnings = [], []
    for choice in choices:
        tool = named_tool(seat, choice)
        if unset := [key.name for key in tool.env_vars if key.required and not os.environ.get(key.name)]:
            warnings.append(f"{choice.name} was left out, because {', '.join(unset)} is not set.")
        else:
            tools.append(tool)
    if warnings and not tools:
        raise InputError(f"`web` has no tool that can work. {' '.join(warnings)}")
    if tools and os.environ.get(ALLOW_PRIVATE, "").lower() in ("true", "1", "yes"):
        warnings.append(f"{ALLOW_PRIVATE} is set, so the members may fetch private addresses.")
    return tools, warnings
