"""CrewAI agents whose prompts are ours alone and whose calls all pass the doorway."""

from collections.abc import Callable
from typing import Any

from crewai import Agent, BaseLLM
from crewai.tools import BaseTool
from pydantic import BaseModel, PrivateAttr

from design_jury.adapters.config.personas import Persona
from design_jury.adapters.models.calls import Message

# Our own bounds end every task long before this. CrewAI's would make one more call, outside the protocol.
_NEVER = 1000


class Finished(BaseModel):
    """Ends a task. CrewAI takes a model as it is, but would parse text for `Action:` and `Final Answer:`."""

    text: str = ""


Respond = Callable[[list[Message], list[dict[str, Any]]], Finished | list[dict[str, Any]]]


class DoorwayLLM(BaseLLM):
    _respond: Respond = PrivateAttr()

    def call(self, messages: Any, tools: Any = None, *_: Any, **__: Any) -> Any:
        # Without `strict`, which not every OpenAI-compatible server takes.
        offered = [
            {"type": "function", "function": {k: v for k, v in tool["function"].items() if k != "strict"}}
            for tool in tools or ()
        ]
        return self._respond([dict(message) for message in messages], offered)

    def supports_function_calling(self) -> bool:
        return True


class JuryAgent(Agent):
    _opening: Callable[[], list[Message]] = PrivateAttr()

    @classmethod
    def of(cls, persona: Persona) -> "JuryAgent":
        return cls(
            role=persona.role,
            goal=persona.goal,
            backstory=persona.backstory,
            llm=DoorwayLLM(model=persona.models[0]),
            max_iter=_NEVER,
            max_retry_limit=0,
            cache=False,
            respect_context_window=False,
            use_better_compaction=False,
        )

    def brief(self, opening: Callable[[], list[Message]], respond: Respond) -> None:
        """Set how its next task opens, and who answers it. `respond` must not raise: CrewAI would retry."""
        self._opening = opening
        assert isinstance(self.llm, DoorwayLLM)
        self.llm._respond = respond

    def create_agent_executor(self, tools: Any = None, task: Any = None) -> None:
        super().create_agent_executor(tools, task)
        executor: Any = self.agent_executor
        # CrewAI's own prompt would put the persona before the document, and replace `{tools}` inside it.
        # Set on the instance, because a subclass of the executor inherits none of its flow's steps.
        object.__setattr__(executor, "_setup_messages", lambda _: executor.state.messages.extend(self._opening()))

    def _use_trained_data(self, task_prompt: str) -> str:
        """CrewAI would unpickle a file from the current folder, which may be a stranger's clone."""
        return task_prompt

    def get_delegation_tools(self, agents: Any) -> list[BaseTool]:
        """None: stock delegation passes on text that the manager wrote, which is neither blind nor checked."""
        return []
