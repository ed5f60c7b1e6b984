"""The precision factor of a covariance or precision matrix that a caller gives. No jitter."""

import numpy as np
from scipy.linalg import lapack

from analytic.arrays import Array
from analytic.errors import IllConditionedError, InputError
from analytic.numerics import double_double as dd
from analytic.numerics.double_double import EPS, Pair
from analytic.numerics.factor import Factor

# A Cholesky factor loses digits as the square of its condition. The estimate is a 1-norm, which
# overstates that several times, so this leaves about 13.
SAFE_CONDITION = 100.0

# Asymmetry, in units of correlation, that is always put down to rounding, and that never is.
_ASYMMETRY_RANGE = (1e-8, 1e-2)


def factorise(name: str, given: Array, *, is_covariance: bool) -> tuple[Array, Factor]:
    """A symmetric copy of the matrix, and the R for which R^T R is the precision."""
    matrix = given + (given.T - given) / 2
    matrix = np.minimum(matrix, matrix.T)
    R = _plain(matrix, is_covariance)
    factor = None if R is None else Factor.of(Pair(R))
    _require_symmetric(name, given, 1.0 if factor is None else factor.condition)
    if factor is not None and factor.condition > SAFE_CONDITION:
        factor = _corrected(factor, matrix, is_covariance)
    if factor is None:
        eigenvalues = np.linalg.eigvalsh(matrix)
        raise InputError(
            f"{name} must be positive definite, with no eigenvalue lost in rounding, "
            f"got eigenvalues from {eigenvalues[0]:.3g} to {eigenvalues[-1]:.3g}"
        )
    return matrix, factor


def upper(matrix: Array) -> Array | None:
    """The upper triangular R with R^T R = matrix, if the matrix is positive definite."""
    R, failed = lapack.dpotrf(matrix)
    return None if failed else R


def _plain(matrix: Array, is_covariance: bool) -> Array | None:
    if not is_covariance:
        return upper(matrix)
    # Factoring from the last row up gives S = U U^T with U upper triangular, and R = U^-1.
    T = upper(matrix[::-1, ::-1])
    return None if T is None else lapack.dtrtri(T.T[::-1, ::-1])[0]


def _corrected(factor: Factor, matrix: Array, is_covariance: bool) -> Factor | None:
    """Whiten the matrix in double-double, and factor what is left: nearly the identity."""
    if is_covariance:
        whitened = dd.matmul(dd.matmul(factor.matrix, Pair(matrix)), factor.matrix.T)
    else:
        try:
            half = factor.solve_finely(Pair(matrix), transposed=True)
            whitened = factor.solve_finely(half.T, transposed=True)
        except IllConditionedError:
            return None
    # Far from the identity, the first factor owed its pivots to rounding: the matrix is singular.
    correction = _plain(whitened.high, is_covariance)
    if correction is None or whitened.high.diagonal().min() < 1e-3:
        return None
    return factor.corrected(correction)


def _require_symmetric(name: str, given: Array, condition: float) -> None:
    """Allow the asymmetry that an explicit inverse leaves, which grows with the condition."""
    asymmetry = np.abs(given - given.T)
    if not asymmetry.any():
        return
    least, most = _ASYMMETRY_RANGE
    sd = np.sqrt(np.abs(given.diagonal()))
    excess = asymmetry - min(max(100 * EPS * condition * condition, least), most) * np.outer(sd, sd)
    if excess.max() > 0:
        i, j = np.unravel_index(excess.argmax(), excess.shape)
        raise InputError(
            f"{name} must be symmetric, got {given[i, j]} at [{i}, {j}] "
            f"and {given[j, i]} at [{j}, {i}]"
        )
