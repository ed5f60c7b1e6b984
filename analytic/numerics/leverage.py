"""What a fit says of each of its own rows, in one pass over them."""

from collections.abc import Callable

import numpy as np

from analytic.arrays import Array
from analytic.numerics import double_double as dd
from analytic.numerics.double_double import SAFE_GROWTH
from analytic.numerics.factor import Factor
from analytic.numerics.rows import Rows, over_blocks
from analytic.numerics.solver import Estimate


def whitened(data: Rows, R: Factor) -> Array:
    """Z = precision^(1/2) design R^-1, so that Z Z^T is the hat matrix."""
    Z: Array = R.solve(data.design.T, transposed=True).high.T * np.sqrt(data.precision)
    return Z


def leverages_and_residuals(data: Rows, fit: Estimate) -> tuple[Array, Array]:
    """The diagonal of the hat matrix, and target - design w, each of shape (N,)."""
    h, r = np.empty((2, len(data.target.high)))

    def keep(rows: Rows, leverages: Array, residuals: Array) -> None:
        h[rows.span], r[rows.span] = leverages, residuals

    over_leverages(keep, data, fit)
    return h, r


def over_leverages(work: Callable[[Rows, Array, Array], None], data: Rows, fit: Estimate) -> None:
    """Hand each block, with its leverages and residuals, to `work` while it is in the cache."""
    R, w = fit.factor, fit.weights
    # A product is several times quicker than a substitution, and as accurate if R is benign.
    U = R.inverse().high if R.condition <= SAFE_GROWTH else None
    effects = np.linalg.norm(R.matrix.high * w.high.T, axis=0).sum()

    def part(rows: Rows) -> None:
        A = rows.design.T
        Z = R.solve(A, transposed=True).high if U is None else U.T @ A.high
        lengths = np.einsum("mn,mn->n", Z, Z)
        r = rows.target.high[:, 0] - w.high[:, 0] @ A.high
        # A row is z R, so this bounds the terms that cancel in r without a pass over them.
        if lengths.max() ** 0.5 * effects > SAFE_GROWTH * np.abs(r).max():
            r = dd.affine(rows.design, w.map(np.negative), rows.target)[:, 0]
        work(rows, lengths * np.ravel(rows.precision), r)

    over_blocks(part, [data])
