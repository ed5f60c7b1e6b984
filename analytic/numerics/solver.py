"""Weighted least squares under an optional Gaussian prior: the one problem behind every posterior.

A float64 factorisation comes first. Error estimates then decide whether the factor, the solution,
both or neither need correcting in double-double, so that only hard problems pay for it.
"""

from typing import NamedTuple

import numpy as np

from analytic.arrays import Array
from analytic.errors import IllConditionedError
from analytic.numerics import double_double as dd
from analytic.numerics import rank, rank_one, reduce
from analytic.numerics.double_double import EPS, SAFE_GROWTH, Pair
from analytic.numerics.factor import Factor, column_scale
from analytic.numerics.rows import Data, Rows, descent, rough_descent, summarise

_WORST_CONDITION = 1e24  # leaves 8 of a pair's 32 digits
_MAX_CORRECTIONS = 4
_SAFE_SOLUTION_GROWTH = 5e3  # on a bound that overstates the error about tenfold
_NEARLY_EXACT_FIT = 1e-6


class Estimate(NamedTuple):
    """Weights (M, P), and the factor of their precision: a prior going in, a posterior out."""

    weights: Pair
    factor: Factor


@np.errstate(all="ignore")  # overflow surfaces as IllConditionedError
def solve(data: Data, prior: Estimate | None = None) -> Estimate:
    """Minimise |R_0 (w - m_0)|^2 + sum_n precision_n (target_n - design_n w)^2.

    The factor returned has R^T R = R_0^T R_0 + design^T precision design. No prior means R_0 = 0.
    """
    N, M, P = data.shape
    if prior is None:
        first = reduce.triangle(data, np.zeros((M, M)), np.zeros((M, P)))
    elif N == 0:
        return prior
    elif N == P == 1 and (updated := _add_row(next(data.chunks()), prior)):
        return updated
    else:
        R_0 = prior.factor.matrix.high
        first = reduce.triangle(data, R_0, R_0 @ prior.weights.high)

    factor = first.factor
    _require_finite(factor.matrix.high)
    if prior is None:
        rank.require_full_rank(factor, N)
    w = Pair(factor.substitute(first.projection))

    if factor.condition > SAFE_GROWTH or not _is_accurate(w.high, first, N):
        groups = [data]
        if prior is not None:
            R, m_0 = prior.factor.matrix, prior.weights
            groups.append(Rows(R, dd.matmul(R, m_0) if m_0.high.any() else m_0))
        if factor.condition > SAFE_GROWTH:
            factor = _correct_factor(factor, groups)
        w = _corrected_once(w, first, groups, N) or _correct_weights(
            w, factor, groups, first.misfit
        )
    _require_finite(w.high)
    return Estimate(w, factor)


def misfit(data: Data, weights: Pair, prior: Estimate | None = None) -> float:
    """The sum that `solve` minimises, at these weights."""
    squares = data.sum_of_squares(weights)
    if prior is None:
        return squares
    shift = dd.affine(prior.factor.matrix, dd.subtract(weights, prior.weights))
    return squares + float(np.square(shift).sum())


def log_evidence(data: Data, prior: Estimate, posterior: Estimate | None = None) -> float:
    """ln p(target) under Gaussian noise and a Gaussian prior, summed over the outputs."""
    weights, R = posterior or solve(data, prior)
    constant = data.log_normaliser() + prior.factor.log_determinant() - R.log_determinant()
    outputs: int = weights.high.shape[1]
    return outputs * constant - misfit(data, weights, prior) / 2


def propagate(x: Estimate, A: Pair, noise: Estimate) -> Estimate:
    """The mean and precision factor of A x + noise.

    The covariance is a sum, and forming it would round away a small term beside a large one.
    So its square roots are stacked and factored, as `solve` does for a precision.
    """

    # With the variables in reverse order, an upper factor of the covariance is the transposed
    # inverse of an upper factor of the precision, and the other way round.
    def mirrored_inverse(factor: Factor) -> Factor:
        return Factor.of(factor.inverse().T.map(lambda a: np.asfortranarray(a[::-1, ::-1])))

    D, M = A.high.shape
    root = x.factor.solve(A.T, transposed=True).map(lambda a: a[:, ::-1])
    start = Estimate(Pair(np.zeros((D, 1))), mirrored_inverse(noise.factor))
    total = solve(Rows(root, Pair(np.zeros((M, 1)))), start).factor
    return Estimate(dd.add(dd.matmul(A, x.weights), noise.weights), mirrored_inverse(total))


def _add_row(row: Rows, prior: Estimate) -> Estimate | None:
    if row.shape[0] != 1:  # a stream may start with an empty chunk
        return None
    root = row.precision**0.5 if isinstance(row.precision, float) else np.sqrt(row.precision).item()
    x, y = root * row.design.high[0], root * row.target.high.item()
    found = rank_one.add_row(prior.weights.high[:, 0], prior.factor, x, y)
    return found and Estimate(Pair(found[0][:, None]), found[1])


def _corrected_once(w: Pair, first: reduce.Triangle, groups: list[Data], N: int) -> Pair | None:
    """One step on residuals that are right to float64, where the problem is benign enough."""
    if not (first.by_gram_matrix and _is_accurate(w.high, first, N, refined=True)):
        return None
    half = first.factor.substitute(rough_descent(groups, w.high), transposed=True)
    return Pair(w.high + first.factor.substitute(half))


def _is_accurate(w: Array, first: reduce.Triangle, N: int, refined: bool = False) -> bool:
    """Whether every weight has its digits, counted against its own size or its standard error.

    The large weights' rounding spills into the small ones, however good the condition is.
    """
    effects = np.abs(w) * column_scale(first.factor.matrix.high)[:, None]
    for effect, misfit in zip(effects.T.tolist(), first.misfit.tolist(), strict=True):
        largest, smallest = max(effect), max(min(effect), misfit / N**0.5)
        error = first.factor.condition * misfit if refined else first.growth * (largest + misfit)
        if error > _SAFE_SOLUTION_GROWTH * smallest:
            return False
        if misfit < _NEARLY_EXACT_FIT * largest:  # the residuals would be mostly rounding
            return False
    return True


def _correct_factor(factor: Factor, groups: list[Data]) -> Factor:
    """Whiten the rows in double-double and factor them again, now that they are well conditioned.

    If A R^-1 = Q C, then C R is the factor of A.
    """

    def whitened_triangle(rows: Rows) -> Array:
        whitened = factor.solve(rows.design.T, transposed=True).high.T
        return np.linalg.qr(whitened * rows.precision**0.5, mode="r")

    for _ in range(_MAX_CORRECTIONS):
        if not factor.condition < _WORST_CONDITION:
            break
        C = reduce.positive_diagonal(summarise(whitened_triangle, reduce.stacked, groups))
        factor = factor.corrected(C)
        if np.abs(C - np.eye(len(C))).max() < 0.5:
            return factor
    raise IllConditionedError


def _correct_weights(w: Pair, factor: Factor, groups: list[Data], misfit: Array) -> Pair:
    """Refine the augmented system r + A w = b, A^T r = 0.

    Refining w alone stalls when the residuals r are large. Here r is carried in double-double,
    which meets the first equation outright and leaves R^T R dw = A^T r for the second.
    """
    units = column_scale(factor.matrix.high)[:, None]

    def step(w: Pair) -> tuple[Pair, float]:
        whitened = factor.solve(descent(groups, w), transposed=True)
        scale = np.abs(units * w.high).max(axis=0) + misfit
        return factor.solve(whitened), dd.relative_size(whitened.high, scale)

    # The margin is for weights that are far smaller than the largest.
    return dd.refine(w, step, tolerance=1e-6 * EPS / factor.condition)


def _require_finite(array: Array) -> None:
    if not np.isfinite(array).all():
        raise IllConditionedError
