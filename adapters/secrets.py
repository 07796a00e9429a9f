"""Providers echo keys in their errors, and tools can read them. Neither may reach a log, a report or the store."""

import os
import re

SECRET_NAME = re.compile(r"(?:^|_)(?:api_?key|key|token|secret|password|credentials?)(?:_|$)", re.IGNORECASE)
_URL_LOGIN = re.compile(r"(?<=://)[^/\s]{1,500}@")
# Local servers are given keys such as "ollama", which are no secret and also occur as words.
_SHORTEST_WORD = 12


def redact(text: str, known: str = "") -> str:
    """What stands in `known`, such as the user's own document, is left alone."""
    keys = {value.strip() for name, value in os.environ.items() if SECRET_NAME.search(name)}
    for key in sorted(keys, key=len, reverse=True):
        is_word = len(key) < 6 or (len(key) < _SHORTEST_WORD and (key.isalpha() or key.isdigit()))
        if not is_word and key in text and key not in known:
            text = text.replace(key, "[redacted]")
    return text


def redact_error(text: str) -> str:
    return _URL_LOGIN.sub("", redact(text))
