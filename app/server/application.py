"""The routes, put together behind the guard."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from design_jury.app.gateway import routes as gateway
from design_jury.app.server import api, monitoring, pages
from design_jury.app.server.errors import MAX_BODY_BYTES, Failure, Refusal, refusal_for
from design_jury.app.server.guard import Guard, wants_a_page
from design_jury.app.server.tokens import Holder
from design_jury.app.service.desk import Desk
from design_jury.consensus.errors import JuryError


def application(desk: Desk, holders: Sequence[Holder]) -> ASGIApp:
    app = FastAPI(
        title="Design Jury",
        version=version("design-jury"),
        docs_url=None,  # Both viewers load from a CDN.
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
        max_body_size=MAX_BODY_BYTES,  # For a body of unstated length. The guard refuses the others.
        form_limits={"max_files": 1, "max_fields": 50, "max_part_size": MAX_BODY_BYTES},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.desk = desk
    failures: dict[int | str, dict[str, Any]] = {"default": {"model": Failure, "description": "Any error."}}
    for described in (api.router, gateway.router, monitoring.router):
        # The dependency only tells OpenAPI what the guard wants.
        app.include_router(described, dependencies=[Depends(HTTPBearer(auto_error=False))], responses=failures)
    app.include_router(pages.router, include_in_schema=False)
    for kind in (Refusal, JuryError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _refuse)
    return _counted(Guard(app, holders))


def _refuse(request: Request, error: Exception) -> Response:
    refusal = refusal_for(error)
    return pages.refused(request, refusal) if wants_a_page(request) else refusal.response()


def _counted(app: ASGIApp) -> ASGIApp:
    async def counting(scope: Scope, receive: Receive, send: Send) -> None:
        async def count(message: Message) -> None:
            if message["type"] == "http.response.start":
                monitoring.responses.labels(message["status"]).inc()
            await send(message)

        await app(scope, receive, count)

    return counting
