"""Base64 pictures inside text. Models get a short stand-in on the same line, and a revised copy gets the data back."""

import re

from design_jury.consensus.document import text_sha256

_PAYLOAD = re.compile(r"(data:[\w.+/;=-]{0,100};base64,)([A-Za-z0-9+/=%]{200,}+)")
_STAND_IN = re.compile(r"(?<=;base64,)omitted-[0-9a-f]{12}")


def omit_inline_data(text: str) -> str:
    return _PAYLOAD.sub(lambda found: found[1] + _stand_in(found[2]), text)


def restore_inline_data(revised: str, original: str) -> str:
    """Put the data of `original`, a file's text as `read_text` gives it, back into a revision of its document."""
    payloads = {_stand_in(found[2]): found[2] for found in _PAYLOAD.finditer(original)}
    return _STAND_IN.sub(lambda found: payloads.get(found[0], found[0]), revised)


def _stand_in(payload: str) -> str:
    return f"omitted-{text_sha256(payload)[:12]}"
