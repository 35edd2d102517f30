"""Listening, on loopback only."""

import logging
import os
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from einkpipe.errors import InputError
from einkpipe.studio.app import make_app

LOOPBACK = "127.0.0.1"
STOP_GRACE = 1  # seconds for open requests, after Ctrl-C


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logging.disable(logging.ERROR)  # requests that Ctrl-C cuts off are no fault
        await super().shutdown(sockets)


def serve(port: int, on_address: Callable[[str], None]) -> None:
    """Serve until interrupted. The address holds a secret that is new for each run."""
    secret = secrets.token_urlsafe(16)
    config = uvicorn.Config(
        make_app(secret),
        log_level="error",
        access_log=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=STOP_GRACE,
    )
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. "
            "Leave --port out to take a free one."
        ) from error
    # Connections inherit this. Without it, a short answer waits 40 ms behind its own headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener, suppress(KeyboardInterrupt):
        on_address(f"http://{LOOPBACK}:{listener.getsockname()[1]}/{secret}/")
        _Server(config).run([listener])
