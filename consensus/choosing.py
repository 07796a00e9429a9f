"""`auto`: a pattern for a question, by rules that cost nothing and can be read."""

import re
from collections.abc import Collection, Sequence

from design_jury.consensus.plans import AskPattern, Pattern
from design_jury.consensus.quotes import UNSPACED
from design_jury.consensus.record import Record

_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|\w+")


class Rule(Record):
    pattern: AskPattern
    because: str
    cues: tuple[str, ...] = ()
    """The question holds one of these, as whole words. With none, its length alone decides."""
    min_words: int = 0


def choose(question: str, rules: Sequence[Rule], possible: Collection[Pattern]) -> tuple[Pattern, str]:
    """The first rule that fits, and why."""
    words = _WORD.findall(question.casefold())
    spaced = f" {' '.join(words)} "
    for rule in rules:
        cue = next((cue for cue in rule.cues if f" {' '.join(_WORD.findall(cue.casefold()))} " in spaced), None)
        if rule.pattern in possible and len(words) >= rule.min_words and (cue or not rule.cues):
            return rule.pattern, f"{rule.because} ({f'“{cue}”' if cue else f'{len(words):,} words'})"
    return "single", "nothing in the question calls for a panel"
