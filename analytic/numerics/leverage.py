"""What a fit says of each of its own rows, in one pass over them."""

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
    R, minus_w = fit.factor, fit.weights.map(np.negative)
    # A product is several times quicker than a substitution, and as accurate if R is benign.
    U = R.inverse().high if R.condition <= SAFE_GROWTH else None
    effects = np.linalg.norm(R.matrix.high * minus_w.high.T, axis=0).sum()

    def part(rows: Rows) -> tuple[Array, Array]:
        Z = R.solve(rows.design.T, transposed=True).high.T if U is None else rows.design.high @ U
        lengths = np.einsum("nm,nm->n", Z, Z)
        r = rows.design.high @ minus_w.high[:, 0] + rows.target.high[:, 0]
        # A row is z R, so this bounds the terms that cancel in r without a pass over them.
        if lengths.max() ** 0.5 * effects > SAFE_GROWTH * np.abs(r).max():
            r = dd.affine(rows.design, minus_w, rows.target)[:, 0]
        return lengths * np.ravel(rows.precision), r

    parts = [(np.empty(0), np.empty(0)), *over_blocks(part, [data])]
    h, r = (np.concatenate(column) for column in zip(*parts, strict=True))
    return h, r
