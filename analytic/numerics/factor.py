"""A triangular factor R of a precision matrix, and solves with it in place of an inverse."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from analytic.arrays import Array
from analytic.numerics import double_double as dd
from analytic.numerics.double_double import EPS, SAFE_GROWTH, Pair

_WIDE, _MARGIN, _POWER_STEPS = 64, 10.0, 6


class Factor(NamedTuple):
    """An upper triangular R with a positive diagonal.

    Merely rounding an ill-conditioned R to float64 costs log10(condition) digits in the variances,
    so it is then kept as a pair, and solves with it are refined.
    """

    matrix: Pair
    condition: float  # estimated, after scaling the columns: units do not count

    @classmethod
    def diagonal(cls, precision: float | Array, size: int) -> "Factor":
        """The factor of independent coordinates, with one precision or one each."""
        return cls(Pair(np.sqrt(precision) * np.eye(size)), condition=1.0)

    @classmethod
    def of(cls, R: Pair) -> "Factor":
        """Wrap R, estimating its condition in O(M^2)."""
        scaled = R.high / column_scale(R.high)
        reciprocal, _ = lapack.dtrcon(scaled)
        condition = 1 / reciprocal if reciprocal > 0 else math.inf
        # LAPACK's 1-norm overstates it up to M times, and so would slow every wide problem.
        if len(scaled) >= _WIDE and _MARGIN < condition < len(scaled) * SAFE_GROWTH:
            condition = min(condition, _MARGIN * _spectral_condition(scaled))
        return cls(R, condition)

    def solve(self, b: Pair, *, transposed: bool = False) -> Pair:
        """R^-1 b, or R^-T b."""
        if self.condition <= SAFE_GROWTH:
            return Pair(self.substitute(b.high, transposed=transposed))
        return self.solve_finely(b, transposed=transposed)

    def solve_finely(self, b: Pair, *, transposed: bool = False) -> Pair:
        """The same, refined whatever the condition."""
        R = self.matrix.T if transposed else self.matrix
        units = 1.0 if transposed else column_scale(R.high)[:, None]

        def step(x: Pair) -> tuple[Pair, float]:
            dx = self.substitute(dd.subtract(b, dd.matmul(R, x)).high, transposed=transposed)
            return Pair(dx), dd.relative_size(units * dx, np.abs(units * x.high).max(axis=0))

        start = Pair(self.substitute(b.high, transposed=transposed))
        return dd.refine(start, step, tolerance=EPS / self.condition)

    def substitute(self, b: Array, *, transposed: bool = False) -> Array:
        """The same, in plain float64."""
        if not b.size:
            return b.copy()
        # Not dtrtrs: it wakes SciPy's threads however small b is, and they then fight NumPy's.
        x: Array = blas.dtrsm(1.0, self.matrix.high, b, trans_a=int(transposed))
        return x

    def inverse(self) -> Pair:
        """The triangular solution U of R U = I, so that U U^T is the covariance."""
        return self.solve(Pair(np.eye(len(self.matrix.high))))

    def corrected(self, correction: Array) -> "Factor":
        """The factor C R, for an upper triangular C near the identity."""
        return Factor.of(dd.matmul(Pair(correction), self.matrix))

    def times(self, number: float) -> "Factor":
        """The factor number * R."""
        if self.condition <= SAFE_GROWTH:
            return Factor(Pair(self.matrix.high * number), self.condition)
        return Factor(dd.multiply(self.matrix, number), self.condition)

    def log_determinant(self) -> float:
        """ln |R|, which is half of ln |R^T R|."""
        return float(np.log(self.matrix.high.diagonal()).sum())


def _spectral_condition(R: Array) -> float:
    """The ratio of the extreme singular values, by power iteration: within a factor of about 2."""
    R, ratio = np.asfortranarray(R), 1.0
    for apply in (blas.dtrmv, blas.dtrsv):
        x = np.random.default_rng(0).standard_normal(len(R))
        for _ in range(_POWER_STEPS):
            x = apply(R, apply(R, x / blas.dnrm2(x)), trans=1)
        ratio *= blas.dnrm2(x) ** 0.5
    return ratio


def column_scale(R: Array) -> Array:
    """The size of each column, never zero. The largest entry cannot overflow as a norm can."""
    scale: Array = np.abs(R).max(axis=0, initial=math.ulp(0))
    return scale
