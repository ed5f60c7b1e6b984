"""One more row, in a few passes over the factor: Gill, Golub, Murray and Saunders' update."""

import math

import numpy as np
from scipy.linalg import blas

from analytic.arrays import Array
from analytic.numerics.double_double import SAFE_GROWTH, Pair
from analytic.numerics.factor import Factor

_SAFE_REACH = 5e3  # on a bound that overstates the error about tenfold


def add_row(w: Array, factor: Factor, x: Array, y: float) -> tuple[Array, Factor] | None:
    """The weights and factor after seeing y = x w + unit noise; None if float64 would not do.

    With p = R^-T x, the new factor is C R, where C^T C = I + p p^T and C is triangular.
    """
    R = factor.matrix.high
    p = blas.dtrsv(R, x, trans=1)
    s = np.ones(len(p) + 1)
    s[1:] = p * p
    s = np.sqrt(s.cumsum())
    variance, error = float(s[-1]) ** 2, y - blas.ddot(x, w)
    # How far rounding can move the weights, in sds and in units of the last place.
    reach = (blas.dasum(x * w) + abs(y) + factor.condition * abs(error)) / math.sqrt(variance)
    if not (reach <= _SAFE_REACH and max(variance, factor.condition) <= SAFE_GROWTH):
        return None
    new = np.empty_like(R, order="F")
    new[-1] = 0
    np.cumsum((R * p[:, None])[:0:-1], axis=0, out=new[-2::-1] if len(p) > 1 else None)
    new *= (p / (s[1:] * s[:-1]))[:, None]
    new += R * (s[1:] / s[:-1])[:, None]
    # A bound on the condition serves until it is too large, and an estimate takes its place.
    bound = factor.condition * variance
    after = Factor(Pair(new), bound) if bound <= SAFE_GROWTH / 2 else Factor.of(Pair(new))
    if after.condition > SAFE_GROWTH:
        return None
    return w + blas.dtrsv(R, p) * (error / variance), after
