"""Before any route, and before a body is read: a token for all that is not listed as open."""

from collections.abc import Sequence
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request
from starlette.datastructures import MutableHeaders
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from design_jury.app.server.errors import MAX_BODY_BYTES, Refusal, too_large
from design_jury.app.server.tokens import Holder
from design_jury.app.service.desk import Desk

COOKIE = "design_jury"
# No other origin can send a header of its own without a preflight, and none is ever granted.
PAGE_HEADER = "X-Design-Jury-Page"
_OPEN = ("/health", "/sign-in", "/page.css", "/page.js")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, holders: Sequence[Holder]) -> None:
        self._app = app
        self._holders = holders

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._turn_away(Request(scope)) or self._app)(scope, receive, with_headers)

    def _turn_away(self, request: Request) -> Response | None:
        only_reads, path = request.method in ("GET", "HEAD"), request.scope["path"]
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if has_bearer := scheme.lower() == "bearer":
            holder = next((one for one in self._holders if one.has_token(token.strip())), None)
        else:
            holder = next((one for one in self._holders if one.has_session(request.cookies.get(COOKIE, ""))), None)
        request.state.holder = holder
        if only_reads and path in _OPEN:
            return None
        if holder is None and only_reads and wants_a_page(request):
            return RedirectResponse(f"/sign-in?next={quote(path)}", 303)
        if holder is None:
            advice = (
                "That token is not known here." if has_bearer else "Sign in, or send `Authorization: Bearer TOKEN`."
            )
            return Refusal(401, "invalid_api_key", advice).response()
        if not (has_bearer or only_reads or PAGE_HEADER in request.headers):
            return Refusal(403, "cross_site", "Only the service's own page can act with its cookie.").response()
        length = request.headers.get("content-length", "")
        return too_large().response() if length.isdecimal() and int(length) > MAX_BODY_BYTES else None


def wants_a_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


async def _holder(request: Request) -> Holder:
    holder: Holder = request.state.holder
    return holder


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheHolder = Annotated[Holder, Depends(_holder)]
TheDesk = Annotated[Desk, Depends(_desk)]
