"""Bytes to text."""

import math
import re

from charset_normalizer import from_bytes

from design_jury.consensus.errors import InputError

# In order of trust. Ranking by likelihood instead misreads short files: "a→b" in UTF-8 comes out as Japanese.
_ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252")
# Nearly any bytes decode as Windows-1252. This is how another script, or damaged UTF-8, looks when they do.
_GARBLED = re.compile(r"(?:[°-¶¸-ÿ][¡-ÿ]){3}|â€|Ã[¡-¿]|^ï»¿|^ÿþ|^þÿ")
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")


def decode(data: bytes, name: str, declared: str | None = None) -> tuple[str, str]:
    """The text without its byte order mark, and the codec that writes it back."""
    allowed = [*_ENCODINGS[:-1], declared or _ENCODINGS[-1]]
    matches = from_bytes(data, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda found: found.encoding not in _ENCODINGS[:-1], default=None)
    text = "" if match is None else str(match)
    if "\0" in text or (match is None and b"\0" in data) or len(_BINARY.findall(text, 0, 4096)) > 40:
        raise InputError(
            f"{name} is a binary file, or UTF-16 that is cut short or has no byte order mark. Save it as UTF-8 text."
        )
    if match is None or (match.encoding == "cp1252" and _GARBLED.search(text)):
        raise InputError(f"{name} is damaged, or its encoding is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    encoding = "utf-8-sig" if match.encoding == "utf_8" and match.bom else match.encoding.replace("_", "-")
    return text.lstrip("\ufeff"), encoding


def usual_newline(text: str) -> str:
    crlf = text.count("\r\n")
    counts = {"\n": text.count("\n") - crlf, "\r\n": crlf, "\r": text.count("\r") - crlf}
    return max(counts, key=counts.__getitem__)


def clean(text: str) -> str:
    """LF line ends, no byte order mark, and no lone surrogate, which could not be stored or sent."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
