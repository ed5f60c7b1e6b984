"""Log densities that keep their digits at huge counts, by Loader's saddle-point form.

Written as sums of ln Gamma, their terms grow as k ln k and cancel: at k = 1e15 no digit is left.
Each is built here from Poisson probabilities, in which nothing large is subtracted.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from analytic.arrays import Array

# Stirling's series for ln k!, in odd powers of 1 / k. It is exact to rounding from _LARGE on.
_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188)
_LARGE = 16.0


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def log_poisson(count: ArrayLike, mean: ArrayLike) -> Array:
    """k ln m - m - ln k!, for any real count k >= 0."""
    k, m = np.asarray(count, dtype=float), np.asarray(mean, dtype=float)
    plain = special.xlogy(k, m) - m - special.gammaln(k + 1)
    peak = -np.log(2 * np.pi * k) / 2 - np.polyval(_STIRLING[::-1], k**-2) / k
    log_ratio = np.where(m > k / 2, np.log1p((m - k) / k), np.log(m / k))
    result: Array = np.where(k < _LARGE, plain, peak + (k * log_ratio - (m - k)))
    return result


def log_gamma(x: ArrayLike, shape: ArrayLike, rate: ArrayLike) -> Array:
    """ln Gam(x | a, b), which is a / x times the Poisson probability of a at mean b x."""
    return log_poisson(shape, np.multiply(rate, x)) + np.log(shape) - np.log(x)


def log_multinomial(counts: Array, p: Array) -> Array:
    """For each row of `counts`: independent Poisson counts, given their total."""
    total = counts.sum(axis=1)
    joint: Array = log_poisson(counts, total[:, None] * p).sum(axis=1)
    return joint - log_poisson(total, total)


def log_dirichlet(p: Array, concentration: Array) -> float:
    """Independent Gamma variables, given that their total is 1."""
    total = concentration.sum()
    return float(log_gamma(p, concentration, total).sum() - log_gamma(1.0, total, total))
