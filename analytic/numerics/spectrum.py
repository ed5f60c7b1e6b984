"""A least-squares problem along the singular directions of its design."""

import numpy as np
from scipy.linalg import lapack

from analytic.arrays import Array
from analytic.errors import IllConditionedError
from analytic.numerics import reduce
from analytic.numerics.rows import Data, Rows, summarise


def spectrum(data: Data) -> tuple[Array, Array]:
    """The eigenvalues of Phi^T Phi and a zero, and t's squared length along the direction of each.

    The last direction is that of the least-squares residuals. Jacobi's SVD keeps the digits of the
    small eigenvalues where the columns differ greatly in size, as raw powers do.
    """

    def triangle(rows: Rows) -> Array:
        return reduce.stacked([np.hstack([rows.design.high, rows.target.high])])

    M = data.shape[1]
    top = summarise(triangle, reduce.stacked, [data])
    R = np.zeros((M + 1, M + 1))
    R[: len(top)] = top
    s, U, _, work, _, failed = lapack.dgejsv(R[:, :M], joba=0, jobu=1, jobv=0)
    with np.errstate(over="ignore"):
        eigenvalues, squares = np.append(s * (work[0] / work[1]), 0.0) ** 2, (R[:, M] @ U) ** 2
    if failed or not (1e-200 < eigenvalues.max() < 1e200 and 1e-200 < squares.max() < 1e200):
        raise IllConditionedError
    return eigenvalues, squares
