"""Serve the notebook, in run mode, to this computer alone."""

import os
import socket
from contextlib import suppress
from pathlib import Path

from conjucheck.errors import InputError
from conjucheck.settings import checked_seed

HOST = "127.0.0.1"
SEED = "CONJUCHECK_LIVE_SEED"  # the environment carries it to the notebook's cells
_USUAL_PORT = 2718
_HERE = Path(__file__).parent


def serve(*, port: int | None = None, seed: int | None = 0) -> None:
    """Print the notebook's address, and serve it until Ctrl-C. Port 0 takes any free one."""
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"port must be a whole number from 0 to 65535; got {port!r}.")
    os.environ[SEED] = str(checked_seed(seed))
    try:
        import marimo
        import uvicorn
        from starlette.middleware.trustedhost import TrustedHostMiddleware
    except ImportError:
        raise InputError("--live needs marimo: pip install 'conjucheck[live]'.") from None

    with _listening(port) as listener, suppress(KeyboardInterrupt):
        style = (_HERE / "notebook.css").read_text(encoding="utf-8")
        builder = marimo.create_asgi_app(quiet=True, html_head=f"<style>{style}</style>")
        notebook = builder.with_app(path="", root=str(_HERE / "notebook.py")).build()
        # A web page could otherwise reach the notebook by pointing its own name at this address.
        app = TrustedHostMiddleware(notebook, allowed_hosts=[HOST, "localhost"])
        config = uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=2)
        print(f"Open http://{HOST}:{listener.getsockname()[1]}/ (Ctrl-C stops it)", flush=True)
        uvicorn.Server(config).run(sockets=[listener])


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"Cannot listen on port {port}: {cause}. Give another --port.") from error
