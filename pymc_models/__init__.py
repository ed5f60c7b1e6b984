"""PyMC twins of the closed forms, written from prior and likelihood alone, and their sampling.

Submodules load on first use, because PyMC is slow to import.
"""

from importlib import import_module
from types import ModuleType

from pymc_models.collector import rarely
from pymc_models.errors import InputError, SamplerError

__all__ = ["InputError", "SamplerError"]


def __getattr__(name: str) -> ModuleType:
    try:
        with rarely():
            return import_module(f"{__name__}.{name}")
    except ModuleNotFoundError as error:
        if error.name != f"{__name__}.{name}":
            raise
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}") from None
