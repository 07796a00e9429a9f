"""`design-jury serve`: the socket, the tokens and the server."""

import socket
from ipaddress import ip_address

import click
import uvicorn

from design_jury.app.server import tokens
from design_jury.app.server.application import application
from design_jury.app.service.desk import Desk
from design_jury.app.service.lifetime import Caps, running
from design_jury.app.service.policy import Policy
from design_jury.consensus.errors import InputError

MOST_CONNECTIONS = 1000
_SECONDS_FOR_REQUESTS_TO_END = 3


def serve(policy: Policy, host: str, port: int, max_queue: int, caps: Caps | None) -> None:
    made = None if tokens.configured() else tokens.make_one()
    holders = tokens.configured()
    with _bind(host, port) as listener:
        address, port = listener.getsockname()[:2]
        _check_strength(holders, ip_address(address).is_loopback)
        with running(caps) as (store, queue):
            config = uvicorn.Config(
                application(Desk(store, queue, policy, max_queue), holders),
                interface="asgi3",
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                server_header=False,
                limit_concurrency=MOST_CONNECTIONS,
                timeout_graceful_shutdown=_SECONDS_FOR_REQUESTS_TO_END,
            )
            shown = "localhost" if ip_address(address).is_unspecified else f"[{address}]" if ":" in address else address
            click.echo(f"Design Jury is at http://{shown}:{port}, with {', '.join(policy.models)}.")
            if made:  # In the fragment, which a browser sends to no server and no proxy.
                click.echo(f"Sign in: http://{shown}:{port}/sign-in#{made}")
                click.echo("The part after # is the token, until this stops. Set DESIGN_JURY_TOKEN to keep one.")
            else:
                names = (one.name if one.may_decide else f"{one.name} (cannot decide)" for one in holders)
                click.echo(f"Tokens: {', '.join(names)}.")
            uvicorn.Server(config).run([listener])


def _bind(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).partition(" (")[0]
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port.") from None


def _check_strength(holders: list[tokens.Holder], is_loopback: bool) -> None:
    for holder in holders:
        if len(holder.token) < tokens.SHORTEST:
            advice = f"{holder.variable} is short enough to guess. Give it at least {tokens.SHORTEST} characters."
            if not is_loopback:
                raise InputError(advice)
            click.echo(f"Warning: {advice}", err=True)
