"""Cross-validate closed-form Bayesian results against PyMC."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pymc_models.collector import rarely

if TYPE_CHECKING:
    from conjucheck import testing
    from conjucheck.calibrating import calibrate
    from conjucheck.checking import check
    from conjucheck.classroom.exercises import exercises
    from conjucheck.classroom.marking import mark
    from conjucheck.comparing import compare, compare_all, compare_data, compare_example
    from conjucheck.errors import InputError
    from conjucheck.fitting import Fit, fit
    from conjucheck.lessons.course import learn
    from conjucheck.report import Report

__all__ = [
    "Fit",
    "InputError",
    "Report",
    "calibrate",
    "check",
    "compare",
    "compare_all",
    "compare_data",
    "compare_example",
    "exercises",
    "fit",
    "learn",
    "mark",
    "testing",
]

# Each name loads on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "Fit": "fitting",
    "fit": "fitting",
    "InputError": "errors",
    "Report": "report",
    "calibrate": "calibrating",
    "check": "checking",
    "exercises": "classroom.exercises",
    "mark": "classroom.marking",
    "learn": "lessons.course",
    "compare": "comparing",
    "compare_all": "comparing",
    "compare_data": "comparing",
    "compare_example": "comparing",
}


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module(f"{__name__}.testing")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with rarely():
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
