"""Readers of answers learn neither who wrote one nor, from its place, anything else."""

import re
from collections.abc import Iterable

from design_jury.consensus.document import text_sha256

MASK = "[a model]"


def seeded_order(names: Iterable[str], *seed: object) -> list[str]:
    """By hash, so that it is the same in every Python, and a missing name does not move the others."""
    return sorted(names, key=lambda name: text_sha256(f"{seed}{name}"))


def without_names(text: str, models: Iterable[str], question: str) -> str:
    """A name that the question uses, or that is a plain word such as `fast`, may be the answer's subject, and stays."""
    names = {name for model in models for name in (model, model.rpartition("/")[2])}
    telling = [name for name in names if len(name) > 3 and not name.isalpha() and name.lower() not in question.lower()]
    if not telling:
        return text
    any_name = "|".join(map(re.escape, sorted(telling, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{any_name})(?!\w)", MASK, text, flags=re.IGNORECASE)
