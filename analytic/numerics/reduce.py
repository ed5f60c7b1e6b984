"""Reduce a prior's factor, stacked on the rows of data, to one triangle in plain float64."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from analytic.arrays import Array
from analytic.numerics import cholesky
from analytic.numerics.double_double import Pair
from analytic.numerics.factor import Factor
from analytic.numerics.rows import Data, Rows, summarise

_ROWS_WORTH_A_GRAM_MATRIX = 2000
_SAFE_GRAM_CONDITION = 30.0  # its square is the growth of rounding errors
_GRAM_BLOCK_ENTRIES = 2**18
_LONGEST_SUM = 8192  # rows: where they repeat, the rounding of a sum grows with its length
_PANEL_WIDTH = 8


class Triangle(NamedTuple):
    """The problem R w = projection, which has the same solution as the rows."""

    factor: Factor
    projection: Array  # (M, P)
    misfit: Array  # (P,) the norm of the residuals, roughly: good only for judging errors
    growth: float  # by how much rounding errors were amplified
    by_gram_matrix: bool = False


def triangle(data: Data, R_0: Array, projection_0: Array) -> Triangle:
    """Add the rows to R_0 w = projection_0, by the fastest way that is safe."""
    N, M, _ = data.shape
    if max(_ROWS_WORTH_A_GRAM_MATRIX, 4 * M) <= N:
        result = _by_gram_matrix(data, R_0, projection_0)
        if result is not None:
            return result
    return _by_qr(data, R_0, projection_0)


def positive_diagonal(R: Array) -> Array:
    """Flip the signs of rows, which QR leaves open."""
    flipped: Array = R * np.copysign(1.0, R.diagonal())[:, None]
    return flipped


def stacked(triangles: list[Array]) -> Array:
    """The triangle of all the rows that these triangles stand for."""
    return np.linalg.qr(np.vstack(triangles), mode="r")


def _by_qr(data: Data, R_0: Array, projection_0: Array) -> Triangle:
    """Householder QR that exploits the triangle on top: O(M^2) for each row.

    Its errors are relative to each column's own size, just as if the columns had been scaled.
    """
    M, P = projection_0.shape
    top = np.zeros((M + P, M + P), order="F")
    top[:M, :M], top[:M, M:] = R_0, projection_0
    for rows in (rows for chunk in data.chunks() for rows in chunk.blocks()):
        block = np.empty((len(rows.target.high), M + P), order="F")
        block[:, :M], block[:, M:] = rows.design.high, rows.target.high
        block *= rows.precision**0.5
        top = lapack.dtpqrt(0, min(M, _PANEL_WIDTH), top, block, overwrite_a=1, overwrite_b=1)[0]
    top = positive_diagonal(top)
    factor = Factor.of(Pair(np.asfortranarray(top[:M, :M])))
    return Triangle(factor, top[:M, M:], np.abs(top[M:, M:]).max(axis=0), factor.condition)


def _by_gram_matrix(data: Data, R_0: Array, projection_0: Array) -> Triangle | None:
    def products(rows: Rows) -> tuple[Array, ...]:
        A, b, weight = rows.design.high, rows.target.high, rows.precision
        if isinstance(weight, np.ndarray):
            A, b, weight = A * weight**0.5, b * weight**0.5, 1.0
        return weight * (A.T @ A), weight * (A.T @ b), weight * (b * b).sum(axis=0)

    def total(parts: list[tuple[Array, ...]]) -> tuple[Array, ...]:
        return tuple(np.sum(terms, axis=0) for terms in zip(*parts, strict=True))

    groups = [Rows(Pair(R_0), Pair(projection_0)), data]
    entries = min(_GRAM_BLOCK_ENTRIES, _LONGEST_SUM * len(R_0))
    gram, moment, squares = summarise(products, total, groups, entries)
    # Squaring halves the range of exponents that float64 can hold.
    sizes = np.concatenate([gram.diagonal(), squares])
    R = cholesky.upper(gram) if ((sizes > 1e-250) & (sizes < 1e250)).all() else None
    if R is None or (factor := Factor.of(Pair(R))).condition > _SAFE_GRAM_CONDITION:
        return None
    projection = factor.substitute(moment, transposed=True)
    misfit = np.sqrt(np.abs(squares - (projection**2).sum(axis=0)))
    return Triangle(factor, projection, misfit, factor.condition**2, by_gram_matrix=True)
