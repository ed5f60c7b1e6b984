"""One formula on one problem."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from conjucheck.arrays import Array
from conjucheck.claims.formula import Formula
from conjucheck.claims.symbols import Undefined, Values
from conjucheck.claims.user_code import UserCodeError

# The problems are well conditioned: a right formula, explicit inverses and all, keeps 11 digits.
TOLERANCE = 1e-8
SINGLE_TOLERANCE = 1e-3  # for a result in single precision
_SMALLEST_SCALE = 0.05  # a lone number may be near zero by chance


@dataclass(frozen=True)
class Trial:
    values: Values
    expected: Array
    observed: Array | None = None
    complaint: str | None = None  # why there is nothing to compare
    line: int | None = None  # where the user's code raised
    tolerance: float = TOLERANCE

    @property
    def comparable(self) -> bool:
        observed = self.observed
        return (
            observed is not None
            and observed.shape == self.expected.shape
            and bool(np.isfinite(observed).all())
        )

    @cached_property
    def passed(self) -> bool:
        return self.observed is not None and close(self.observed, self.expected, self.tolerance)


def distance(observed: Array, expected: Array) -> float:
    """The largest error, relative to the largest entry."""
    scale = max(np.abs(expected).max(), _SMALLEST_SCALE if expected.size == 1 else 1e-300)
    return float(np.abs(observed - expected).max() / scale)


def close(observed: Array, expected: Array, tolerance: float = TOLERANCE) -> bool:
    return observed.shape == expected.shape and distance(observed, expected) <= tolerance


def numbers(result: Any, like: Array) -> Array:
    """`result` as floats. A column, an `np.matrix` or a 1 x 1 array is read as what it means."""
    array = np.asarray(result)
    if array.dtype.kind == "c" or np.ma.is_masked(result):
        array = np.real_if_close(np.ma.filled(result, np.nan), tol=1e4)
    if result is None or array.dtype.kind not in "biufO":
        raise TypeError
    array = array.astype(float)
    return array.reshape(like.shape) if array.squeeze().shape == like.squeeze().shape else array


def run(formula: Formula, values: Values, *, columns: bool = False) -> Trial | None:
    """None where the quantity, or a symbol that the formula uses, does not exist."""
    try:
        expected = np.asarray(values.true(formula.quantity), dtype=float)
        for name in formula.uses:
            values.true(name)
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            result = formula.evaluate(values, columns)
    except Undefined:
        return None
    except UserCodeError as error:
        return Trial(values, expected, complaint=f"raises {error}", line=error.place.line)
    try:
        observed = numbers(result, expected)
    except (TypeError, ValueError, RuntimeError):
        given = "None" if result is None else f"a {type(result).__name__}"
        return Trial(values, expected, complaint=f"returns {given}, not real numbers")
    single = "float32" in str(getattr(result, "dtype", ""))
    return Trial(values, expected, observed, tolerance=SINGLE_TOLERANCE if single else TOLERANCE)
