"""Text that GitHub shows as it is."""

import re

from design_jury.app.reports.escapes import one_line, printable

# GitHub finds mentions, references, addresses, emoji and mathematics after it has undone escapes, but not in code.
_LIVE = re.compile(r"[@$]|://|www\.|#\d|GH-\d|:[a-z][\w+-]*:|\b(?=[a-f]*\d)[\da-f]{7,}\b", re.I)
_WORD = re.compile(r"[^\s`|\\]+|[`|\\]")
_MARKUP = re.compile(r"[\\`*\[\]<>&|~#]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")


def inline(raw: str) -> str:
    return _BLOCK_START.sub(r"\1\\", _WORD.sub(_inert, one_line(raw)))


def _inert(word: re.Match[str]) -> str:
    whole = word[0]
    if not _LIVE.search(whole):
        return _MARKUP.sub(r"\\\g<0>", whole)
    # The sentence's punctuation stays outside, unless it is what makes the word live.
    core = whole.lstrip("(“").rstrip(".,;:?!)”")
    before, code, after = whole.partition(core if _LIVE.search(core) else whole)
    return f"{before}`{code}`{after}"


def code_block(raw: str) -> str:
    return lines_block(one_line(raw))


def lines_block(raw: str) -> str:
    lines = printable(raw)
    fence = "```" + max(re.findall("`+", lines), key=len, default="")
    return f"{fence}\n{lines}\n{fence}"
