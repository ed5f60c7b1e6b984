"""Find the columns of a design matrix that rounding cannot tell from dependent ones."""

import math

import numpy as np

from analytic.errors import RankDeficientError
from analytic.numerics.double_double import EPS
from analytic.numerics.factor import Factor, column_scale

_SURELY_FULL_RANK = 1e10  # below this condition the SVD is not worth its cost
_NEGLIGIBLE_SHARE = 1e-7  # of a column in a dependency


def require_full_rank(factor: Factor, rows: int) -> None:
    """Raise `RankDeficientError` unless the rows behind this factor determine every weight."""
    if factor.condition < _SURELY_FULL_RANK:
        return
    R = factor.matrix.high
    _, singular_values, directions = np.linalg.svd(R / column_scale(R))
    rounding = 8 * EPS * max(len(R), math.sqrt(rows)) * singular_values[0]
    null = directions[min(rows, int((singular_values > rounding).sum())) :]
    if not len(null):
        return

    involved = np.flatnonzero(np.linalg.norm(null, axis=0) > _NEGLIGIBLE_SHARE).tolist()
    redundant: list[int] = []
    for j in reversed(involved):
        share = np.linalg.norm(null[:, j])
        if share > _NEGLIGIBLE_SHARE and len(redundant) < len(null):
            redundant.append(j)
            # Keep only the dependencies that survive dropping this column.
            direction = null[:, j] / share
            null = null - np.outer(direction, direction @ null)
    raise RankDeficientError(tuple(involved), tuple(reversed(redundant)))
