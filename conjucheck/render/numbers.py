"""Numbers as text, in the digits that their Monte Carlo error supports."""

import math
from typing import TypeGuard

from conjucheck.results import Row

MISSING = "n/a"
_DOUBLE_DIGITS = 16


def exists(value: float | None) -> TypeGuard[float]:
    return value is not None and math.isfinite(value)


def number(value: float | None, spec: str = ".3g") -> str:
    return format(value, spec) if exists(value) else MISSING


def percent(value: float | None, digits: int = 3) -> str:
    # Through float, or 150% in two digits would read 1.5e+02%.
    return f"{float(f'{100 * value:.{digits}g}'):g}%" if exists(value) else MISSING


def estimate(row: Row) -> str:
    """MCMC ± MCSE, both ending at the second digit of the MCSE."""
    if not (exists(row.mcmc) and exists(row.mcse) and row.mcse > 0):
        return number(row.mcmc, ".4g")
    place = _exponent(row.mcse, digits=2) - 1
    return f"{_down_to(row.mcmc, place)} ± {_down_to(row.mcse, place)}"


def exact(value: float | None, row: Row) -> str:
    """A value free of Monte Carlo error: two digits past the estimate beside it, if any."""
    if exists(value) and exists(row.mcse) and row.mcse > 0:
        return _down_to(value, _exponent(row.mcse, digits=2) - 3)
    return number(value, ".12g" if row.mcmc is None else ".6g")


def _exponent(value: float, digits: int = _DOUBLE_DIGITS) -> int:
    """The power of ten of the leading digit, after rounding to `digits`."""
    return int(f"{value:.{digits - 1}e}".partition("e")[2])


def _down_to(value: float, place: int) -> str:
    """`value` with its last digit at 10**place."""
    rounded = round(value, -place)
    if rounded == 0 and not -8 <= place <= 0:
        return "0"
    digits = _exponent(rounded) - place + 1
    if rounded == 0 or (1e-5 <= abs(rounded) < 1e7 and digits <= _DOUBLE_DIGITS):
        return f"{rounded:z.{max(-place, 0)}f}"
    return f"{rounded:.{min(digits, _DOUBLE_DIGITS) - 1}e}"
