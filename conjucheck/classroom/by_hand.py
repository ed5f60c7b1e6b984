"""Problems in small round numbers, and answers as they come out on paper."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from conjucheck.arrays import Array
from conjucheck.claims.symbols import Prior, Undefined, Values
from conjucheck.families.record import Family

DIGITS = 3
# Rounding to three digits moves a number by 0.5% at most. The floor is for entries that are 0.
_TOLERANCE, _FLOOR = 0.006, 0.001
_PLAINLY = 5  # tolerances: a slip must lie well clear of a rounded right answer
_LIGHT = 150  # the largest denominator that a student should have to meet
_LARGEST, _LARGEST_DENOMINATOR = 1_000, 20_000


def problems(family: Family, rng: np.random.Generator, count: int) -> Iterator[Values]:
    """The family's smallest problems, rounded. Rounding may spoil one, as by a singular prior."""
    for _ in range(count):
        inputs = next(family.problems(Prior(), rng))
        yield values_of(family, {name: _rounded(value) for name, value in inputs.items()})


def values_of(family: Family, inputs: Mapping[str, Any]) -> Values:
    arrays = {name: np.array(v) if isinstance(v, list) else v for name, v in inputs.items()}
    return Values(family.symbols, arrays)


def _rounded(value: Any) -> Any:
    array = np.asarray(value)
    if array.dtype.kind == "i":
        return array.tolist()
    whole = np.round(array) + 0.0
    if array.ndim == 0:
        return float(whole or np.sign(array) / 2)
    return (np.maximum(whole, 1) if array.ndim == 1 and (array > 0).all() else whole).tolist()


def worked(compute: Callable[..., Any], *arguments: Any, **keywords: Any) -> Array | None:
    """The numbers that a call gives, or None where it gives none, as a slip may not."""
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            result = np.asarray(compute(*arguments, **keywords), dtype=float)
    except (Undefined, ValueError, ArithmeticError):
        return None
    return result if np.isfinite(result).all() else None


def fraction(number: float) -> Fraction | None:
    """None for a number that nobody would reach by hand."""
    if abs(number) > _LARGEST:
        return None
    near = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return near if abs(near - number) <= 1e-12 * max(abs(number), 1) else None


def labour(arrays: Iterable[Any]) -> float:
    """About how many digits it takes to write these numbers as fractions; infinite if none do."""
    total = 0.0
    for array in arrays:
        fractions = [None] if array is None else list(map(fraction, np.ravel(array).tolist()))
        for each in fractions:
            if each is None:
                return np.inf
            total += np.log10((abs(each.numerator) + 1) * each.denominator)
    return total


def denominator(array: Any) -> int:
    """The least that all the entries have in common."""
    return lcm(*(each.denominator for each in map(fraction, np.ravel(array).tolist()) if each))


def is_light(arrays: Iterable[Any]) -> bool:
    """Whether each is small whole numbers over a small denominator."""
    return all(
        labour([array]) < np.inf
        and (common := denominator(array)) <= _LIGHT
        and common * np.abs(array).max() <= _LARGEST
        for array in arrays
    )


def matches(given: Array, right: Array, tolerances: float = 1) -> bool:
    """Whether each entry is right to `DIGITS` digits."""
    size = np.abs(right)
    allowed = tolerances * np.where(size < 1e-9, _FLOOR * size.max() + 1e-9, _TOLERANCE * size)
    return given.shape == right.shape and bool((np.abs(given - right) <= allowed).all())


def plainly_differs(wrong: Array | None, right: Array) -> bool:
    return wrong is None or not matches(wrong, right, _PLAINLY)
