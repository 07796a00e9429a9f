"""Which model and which server the environment asks for."""

import os
from urllib.parse import urlsplit

from design_jury.adapters.embedded import DEFAULT_MODEL
from design_jury.adapters.secrets import redact_error
from design_jury.consensus.errors import InputError

CREWAI_DEFAULT_MODEL = "gpt-4.1-mini"
HOW_TO_CHOOSE = (
    "set MODEL_NAME to a LiteLLM model name (such as anthropic/claude-sonnet-4-5) with that provider's key,"
    " or add LITELLM_BASE_URL for an OpenAI-compatible server"
)


def setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def is_embedded(model: str) -> bool:
    return model.startswith("local/")


def default_model(seat: str, embedded_by_default: bool) -> str:
    if named := setting("MODEL_NAME") or setting("MODEL"):
        return named
    if setting("OPENAI_API_KEY"):
        return CREWAI_DEFAULT_MODEL
    if base_url():
        raise InputError(f"LITELLM_BASE_URL is set, but {seat} has no model. Set MODEL_NAME to one that it serves.")
    if embedded_by_default:
        return DEFAULT_MODEL
    raise InputError(
        f"There is no model for {seat}. Pass `model`, or {HOW_TO_CHOOSE}."
        f" `{DEFAULT_MODEL}` needs no key, but is a weak reviewer and a 6 GB download."
    )


def base_url() -> str | None:
    url = setting("LITELLM_BASE_URL").rstrip("/")
    if not url:
        return None
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.query
    except ValueError:
        usable = False
    if not usable:
        raise InputError("LITELLM_BASE_URL should look like http://localhost:11434/v1.")
    key = setting("LITELLM_API_KEY")
    if not (key.isascii() and key.isprintable()):
        raise InputError("LITELLM_API_KEY holds a character that no key has, such as a curly quote. Paste it again.")
    return url.removesuffix("/chat/completions")


def server_name() -> str | None:
    url = base_url()
    return redact_error(url) if url else None
