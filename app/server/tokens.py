"""Who holds which token. They come from the environment, where redaction finds them too."""

import hmac
import os
import re
import secrets
from dataclasses import dataclass, field

from itsdangerous import TimestampSigner

from design_jury.consensus.errors import InputError

SHORTEST = 16
SESSION_SECONDS = 7 * 24 * 3600
UNNAMED = "operator"
# The bar is part of the variable's name, so that it cannot be lost while the token is kept.
_VARIABLE = re.compile(r"DESIGN_JURY_(NO_DECIDE_)?TOKEN(?:_(.+))?")


@dataclass(frozen=True)
class Holder:
    name: str
    may_decide: bool
    variable: str
    token: str = field(repr=False)

    def new_session(self) -> str:
        """A cookie that any server with this token accepts. It does not hold the token, and dies with it."""
        return self._signer.sign("session").decode()

    def has_session(self, cookie: str) -> bool:
        return cookie.isascii() and self._signer.validate(cookie, max_age=SESSION_SECONDS)

    def has_token(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(), self.token.encode())

    @property
    def _signer(self) -> TimestampSigner:
        return TimestampSigner(self.token, salt="design-jury", key_derivation="hmac", digest_method="sha256")


def configured() -> list[Holder]:
    holders: list[Holder] = []
    for variable, value in sorted(os.environ.items()):
        if not (found := _VARIABLE.fullmatch(variable)) or not (token := value.strip()):
            continue
        if re.search("DECIDE|(^|_)FILE$", found[2] or "", re.IGNORECASE):
            raise InputError(
                f"{variable} would be a token of that name. A token is not read from a file, and one that cannot"
                " decide is DESIGN_JURY_NO_DECIDE_TOKEN_NAME."
            )
        if not re.fullmatch("[!-~]+", token):
            raise InputError(f"{variable} holds a space, or a character that is not ASCII. Use letters and digits.")
        holder = Holder((found[2] or UNNAMED).lower(), not found[1], variable, token)
        for other in holders:
            if holder.name == other.name or holder.token == other.token:
                raise InputError(f"{other.variable} and {variable} share a name or a token. Give each its own.")
        holders.append(holder)
    return holders


def make_one() -> str:
    token = os.environ["DESIGN_JURY_TOKEN"] = secrets.token_urlsafe(24)
    return token
