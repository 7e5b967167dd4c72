"""Binding a port and serving an app on it."""

import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import uvicorn
from fastapi import FastAPI

from kintag.errors import KintagError

LOOPBACK = "127.0.0.1"


def bind(port: int = 0, host: str = LOOPBACK) -> socket.socket:
    """A listening socket. Port 0 takes any free one; only this computer reaches the default host.

    Connections wait until the server runs, so a browser may be opened as soon as this returns.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise KintagError(f"Port {port} is in use. Choose another with --port.") from None
        raise KintagError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # Connections inherit this. Without it, a small answer waits 40 ms behind its own headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    """Where a browser finds the listener, without a final slash: `http://127.0.0.1:8000`."""
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until the user presses Ctrl+C."""
    with listener, suppress(KeyboardInterrupt):
        _server(app).run([listener])


@contextmanager
def running(app: FastAPI) -> Iterator[str]:
    """Serve from a thread, on a free loopback port, and yield the address."""
    server = _server(app)
    with bind() as listener:
        url = address(listener)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def _server(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # It would hold the token.
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_keep_alive=60,
    )
    return uvicorn.Server(config)
