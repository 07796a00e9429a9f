"""Tool calls as plain JSON text, for models and servers that have no native ones."""

import json
from collections.abc import Sequence
from typing import Any

from design_jury.adapters.models.calls import Message
from design_jury.adapters.models.json_text import decode, objects

Tool = dict[str, Any]


def describe(tools: Sequence[Tool]) -> str:
    return "\n".join(
        f"- {tool['name']}({', '.join(tool['parameters'].get('properties', {}))}): {tool['description']}"
        for tool in (entry["function"] for entry in tools)
    )


def call_schema(tools: Sequence[Tool]) -> dict[str, Any]:
    def schema(tool: Tool) -> dict[str, Any]:
        # Bounded, since a small model does not always stop by itself.
        arguments = {
            name: {"type": "integer", "minimum": 1, "maximum": 99}
            if spec.get("type") == "integer"
            else {"type": "string", "maxLength": 200}
            for name, spec in tool["parameters"].get("properties", {}).items()
        }
        return object_schema(tool={"const": tool["name"]}, arguments=object_schema(**arguments))

    return {"anyOf": [schema(entry["function"]) for entry in tools]}


def object_schema(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def as_plain_turns(messages: Sequence[Message]) -> list[Message]:
    turns: list[Message] = []
    for message in messages:
        role = "user" if message["role"] == "tool" else message["role"]
        calls = [
            json.dumps({"tool": call["function"]["name"], "arguments": decode(call["function"]["arguments"])})
            for call in message.get("tool_calls", ())
        ]
        content = "\n".join(calls) or message["content"] or ""
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += f"\n{content}"
        else:
            turns.append({"role": role, "content": content})
    return turns


def calls_in(text: str) -> list[dict[str, Any]]:
    return [
        {"function": {"name": name, "arguments": value.get("arguments", value.get("parameters"))}}
        for value in objects(text)
        if (name := value.get("tool") or value.get("name")) and value.keys() & {"tool", "arguments", "parameters"}
    ]
