"""A reviewer's tools: the approved sources, and any of crewai-tools that its YAML names."""

import importlib
import json

from crewai.tools import BaseTool
from pydantic import BaseModel, PrivateAttr

from design_jury.adapters.config.personas import ToolChoice
from design_jury.adapters.config.prompts import Prompts
from design_jury.adapters.config.yaml_file import suggestion
from design_jury.adapters.evidence import Evidence
from design_jury.adapters.secrets import redact_error
from design_jury.consensus.errors import InputError


class SearchArguments(BaseModel):
    query: str


class ReadArguments(BaseModel):
    source: str
    line: int = 1


class EvidenceTool(BaseTool):
    _evidence: Evidence = PrivateAttr()


class SearchEvidence(EvidenceTool):
    name: str = "search_evidence"
    args_schema: type[BaseModel] = SearchArguments

    def _run(self, query: str) -> str:
        return json.dumps({"passages": self._evidence.search(query)}, ensure_ascii=False)


class ReadEvidence(EvidenceTool):
    name: str = "read_evidence"
    args_schema: type[BaseModel] = ReadArguments

    def _run(self, source: str, line: int = 1) -> str:
        return json.dumps(self._evidence.read(source, line), ensure_ascii=False)


def evidence_tools(evidence: Evidence, prompts: Prompts) -> list[BaseTool]:
    tools = [SearchEvidence(description=prompts("search_evidence")), ReadEvidence(description=prompts("read_evidence"))]
    for tool in tools:
        tool._evidence = evidence
    return list(tools) if evidence.sources else []


def named_tool(seat: str, choice: ToolChoice) -> BaseTool:
    try:
        package = importlib.import_module("crewai_tools")
    except ImportError:
        raise InputError(f"{seat} names the tool {choice.name}. Install design-jury with its `tools` extra.") from None
    kind = getattr(package, choice.name, None)
    if not (isinstance(kind, type) and issubclass(kind, BaseTool)):
        names = [name for name in dir(package) if name.endswith("Tool")]
        raise InputError(f"{seat}.tools: crewai-tools has no {choice.name}. {suggestion(choice.name, names)}")
    try:
        return kind(**choice.args)  # type: ignore[arg-type]
    except Exception as error:
        raise InputError(f"{seat}.tools: {choice.name} cannot be set up: {redact_error(str(error))[:300]}") from None
