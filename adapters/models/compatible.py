"""The route to an OpenAI-compatible server."""

import json
import time
from contextlib import suppress
from functools import cache
from typing import Any

import httpx

from design_jury.adapters.models.faults import NO_REPLY, Fault

MAX_RESPONSE_BYTES = 16_000_000


@cache
def _client(use_proxy: bool) -> httpx.Client:
    return httpx.Client(trust_env=use_proxy, limits=httpx.Limits(max_connections=None))


def post(
    base_url: str, api_key: str, body: dict[str, Any], timeout: float, headers: dict[str, str] | None = None
) -> dict[str, Any]:
    deadline = time.monotonic() + timeout
    headers = (headers or {}) | ({"Authorization": f"Bearer {api_key}"} if api_key else {})
    content = bytearray()
    try:
        url = httpx.URL(f"{base_url}/chat/completions")
        client = _client(use_proxy=url.host not in ("127.0.0.1", "localhost", "::1"))
        with client.stream("POST", url, json=body, headers=headers, timeout=timeout) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_RESPONSE_BYTES or time.monotonic() > deadline:
                    raise Fault("the reply did not end")
    except httpx.TimeoutException:
        raise Fault(f"{NO_REPLY} {timeout:g} s") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Fault(f"{base_url} could not be reached ({error})") from None

    text = content.decode(errors="replace")
    if not response.is_success:
        raise Fault(text, response.status_code, response.headers)
    try:
        completion = json.loads(text)
    except (ValueError, RecursionError):
        completion = None
    if not isinstance(completion, dict):
        raise Fault("the server's answer was not a chat completion")
    with suppress(KeyError, TypeError, ValueError):
        completion["usage"]["cost"] = float(response.headers["x-litellm-response-cost"])
    return completion
