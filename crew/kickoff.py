"""The crew that a host gets. Each kickoff starts a new run, so a second one never returns the first one's verdict."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

from crewai import CrewOutput
from crewai.types.usage_metrics import UsageMetrics
from pydantic import PrivateAttr

from design_jury.adapters.config.settings import Settings
from design_jury.adapters.config.yaml_file import suggestion
from design_jury.consensus.errors import InputError
from design_jury.consensus.result import Result
from design_jury.crew.awaiting import awaited
from design_jury.crew.hierarchy import JuryCrew
from design_jury.crew.session import Caller

_INPUTS = ("brief", "design", "revise")


class ReusableCrew(JuryCrew):
    _settings: Settings = PrivateAttr()
    _start: Callable[..., Result] = PrivateAttr()

    @classmethod
    def around(cls, settings: Settings, start: Callable[..., Result]) -> Self:
        crew = cls.assemble(settings)
        crew._settings, crew._start = settings, start
        return crew

    def kickoff(self, inputs: dict[str, Any] | None = None, *_: Any, **__: Any) -> CrewOutput:
        return self._output(self._starter(inputs)(Caller()))

    async def kickoff_async(self, inputs: dict[str, Any] | None = None, *_: Any, **__: Any) -> CrewOutput:
        return self._output(await awaited(self._starter(inputs)))

    akickoff = kickoff_async

    def copy(self) -> Self:  # type: ignore[override]
        return self.around(self._settings, self._start)

    def _starter(self, inputs: dict[str, Any] | None) -> Callable[[Caller], Result]:
        given = dict(inputs or {})
        for callback in self.before_kickoff_callbacks:
            given = callback(given)
        if unknown := [name for name in given if name not in _INPUTS]:
            raise InputError(f"Unknown input {unknown[0]!r}. {suggestion(unknown[0], _INPUTS)}")
        return partial(self._start, **given)

    def _output(self, result: Result) -> CrewOutput:
        usage = result.usage
        self.usage_metrics = UsageMetrics(
            prompt_tokens=usage.prompt_tokens,
            completion_tokens=usage.completion_tokens,
            total_tokens=usage.prompt_tokens + usage.completion_tokens,
            successful_requests=usage.calls,
        )
        output = CrewOutput(raw=result.model_dump_json(), pydantic=result, token_usage=self.usage_metrics)
        for callback in self.after_kickoff_callbacks:
            output = callback(output)
        return output
