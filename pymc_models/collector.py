"""Keeps Python's garbage collector from walking PyMC over and over as it loads."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def rarely() -> Iterator[None]:
    """The imports make millions of objects that stay, and each full collection visits them all."""
    before = gc.get_threshold()
    gc.set_threshold(before[0] and 1_000_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*before)
