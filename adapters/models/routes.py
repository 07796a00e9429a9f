"""Where a model's calls go."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from design_jury.adapters import embedded
from design_jury.adapters.config.settings import Limits
from design_jury.adapters.models import compatible, via_litellm
from design_jury.adapters.models.catalogue import facts
from design_jury.adapters.models.dialect import Dialect
from design_jury.adapters.models.naming import base_url, is_embedded, setting

DEFAULT_TIMEOUT = 300.0
EMBEDDED_TIMEOUT = 3600.0
DEFAULT_CONCURRENCY = 8
# OpenRouter's name for it, so that its fusion and ours do not call each other either.
DEPTH_HEADER = "X-OpenRouter-Fusion-Depth"


@dataclass(frozen=True)
class Route:
    provider: str
    """Calls with the same provider share its pauses and its cap."""
    send: Callable[[dict[str, Any], float], dict[str, Any]]
    timeout: float
    concurrency: int
    key_advice: str
    model_advice: str = "Fix the seat's `llm`, or --model or MODEL_NAME."
    dialect: Dialect = field(default_factory=Dialect)


def route_for(model: str, limits: Limits, watcher: embedded.Watcher, depth: int = 0) -> Route:
    if is_embedded(model):
        endpoint = embedded.serve(model, watcher)

        def send(body: dict[str, Any], timeout: float) -> dict[str, Any]:
            return compatible.post(endpoint.base_url, endpoint.api_key, body | endpoint.extra_body, timeout)

        dialect = Dialect(refused=frozenset({"tools"}), constrained=True)
        return Route(model, send, limits.timeout or EMBEDDED_TIMEOUT, 1, "", dialect=dialect)

    timeout, concurrency = limits.timeout or DEFAULT_TIMEOUT, limits.max_concurrency or DEFAULT_CONCURRENCY
    headers = {DEPTH_HEADER: str(depth)} if depth else {}
    if url := base_url():
        return Route(
            url,
            partial(compatible.post, url, setting("LITELLM_API_KEY"), headers=headers),
            timeout,
            concurrency,
            "Fix LITELLM_API_KEY.",
            "Fix the seat's `llm`, or --model or MODEL_NAME, and check LITELLM_BASE_URL (it usually ends in /v1).",
        )
    via_litellm.load()  # Here, so that the import does not count against the first call's time-out.
    provider = (facts(model).provider or "openai").partition("-")[0]
    uses_cloud_login = provider.startswith(("bedrock", "vertex", "sagemaker"))
    key = f"your {provider} credentials" if uses_cloud_login else f"{provider.upper()}_API_KEY"
    return Route(provider, partial(via_litellm.complete, headers=headers), timeout, concurrency, f"Set or fix {key}.")
