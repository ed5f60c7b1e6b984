"""Cross-validate closed-form Bayesian results against PyMC."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from conjucheck.comparing import compare, compare_example
    from conjucheck.errors import InputError
    from conjucheck.report import Report

__all__ = ["InputError", "Report", "compare", "compare_example"]

# Each name loads on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "InputError": "errors",
    "Report": "report",
    "compare": "comparing",
    "compare_example": "comparing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
