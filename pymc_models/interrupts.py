"""Ctrl-C that stops PyMC's own samplers."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Interrupt(BaseException):
    """Ctrl-C, in a form that PyMC does not catch: it would go on to the next chain."""


def _interrupt(number: int, frame: object) -> None:
    raise _Interrupt


@contextmanager
def interruptible() -> Iterator[None]:
    main = threading.current_thread() is threading.main_thread()
    if not (main and signal.getsignal(signal.SIGINT) is signal.default_int_handler):
        yield
        return
    signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    except _Interrupt:
        raise KeyboardInterrupt from None
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
