"""Serve the notebook, in run mode, to this computer alone."""

import os
import re
import socket
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import NoReturn

from conjucheck.errors import InputError
from conjucheck.settings import checked_seed

HOST = "127.0.0.1"
SEED = "CONJUCHECK_LIVE_SEED"  # the environment carries it to the notebook's cells
_USUAL_PORT = 2718
_HERE = Path(__file__).parent


def serve(*, port: int | None = None, seed: int | None = 0) -> NoReturn:
    """Print the address, and serve until Ctrl-C ends the process. Port 0 takes any free one."""
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"port must be a whole number from 0 to 65535; got {port!r}.")
    os.environ[SEED] = str(checked_seed(seed))
    try:
        import marimo
        import uvicorn
        from starlette.middleware.trustedhost import TrustedHostMiddleware
    except ImportError:
        raise InputError("--live needs marimo: pip install '.[live]' in a clone.") from None

    with _listening(port) as listener, suppress(KeyboardInterrupt):
        builder = marimo.create_asgi_app(quiet=True, html_head=f"<style>{_style()}</style>")
        notebook = builder.with_app(path="", root=str(_HERE / "notebook.py")).build()
        # A web page could otherwise reach the notebook by pointing its own name at this address.
        app = TrustedHostMiddleware(notebook, allowed_hosts=[HOST, "localhost"])
        config = uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=2)
        print(f"Open http://{HOST}:{listener.getsockname()[1]}/ (Ctrl-C stops it)", flush=True)
        uvicorn.Server(config).run(sockets=[listener])
    # Each tab's kernel is a thread that an ordinary exit would wait for, and that marimo offers no
    # way to stop. The notebook holds nothing to save.
    os._exit(0)


def _style() -> str:
    """The notebook's own rules, and the reports' colours for its figures."""
    page = (files("conjucheck.render") / "templates" / "page.css").read_text(encoding="utf-8")
    light, dark, *_ = re.findall(r":root (\{.*?\})", page, re.DOTALL)
    own = (_HERE / "notebook.css").read_text(encoding="utf-8")
    return f"{own}.scene {light}\n.dark .scene {dark}"


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"Cannot listen on port {port}: {cause}. Give another --port.") from error
