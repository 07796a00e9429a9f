"""Keep text from documents, file names and models from acting on whatever displays it."""

import json
import re

_HIDDEN = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff\ufeff"
    r"\U000e0000-\U000e007f]"
    # Joiners belong inside Persian words and emoji. Beside ASCII they can only disguise.
    r"|[\u200c\u200d](?:(?<![^\x00-\x7f].)|(?![^\x00-\x7f]))"
)
_GITHUB_COMMANDS = "add-|set-|save-|stop-|remove-|internal-|debug|echo|group|endgroup|error|notice|warning"
COMMAND_START = re.compile(rf"(?<!\S):(?=:)|:(?=:(?i:{_GITHUB_COMMANDS}))|#(?=#\w{{0,20}}\[)")
"""The first character of a CI command. Wrapping can bring any word, or any part of a long one, to a line's start."""


def visible(text: str) -> str:
    """Controls and invisible characters, other than line feeds and tabs, spelt out as in Python."""
    return _HIDDEN.sub(lambda match: ascii(match[0])[1:-1], text)


def printable(text: str) -> str:
    """Safe for a terminal or a CI log. Rich must still be given it as `Text`, or with `markup=False`."""
    return COMMAND_START.sub(r"\g<0>\\", visible(text))


def one_line(text: str, limit: int = 4000) -> str:
    """Printable, and unable to pose as a line of the report."""
    return shortened(printable(" ".join(text.split())), limit)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit].rstrip()}… ({len(text) - limit:,} more characters)"


def inert_json(value: object) -> str:
    """The exact value in ASCII, with nothing that a log or a page would act on."""
    text = json.dumps(value, indent=2).replace("<", r"\u003c")
    return COMMAND_START.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"
