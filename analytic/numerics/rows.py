"""The rows of a weighted least-squares problem, and passes over them in cache-sized blocks."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytic.arrays import Array
from analytic.numerics import double_double as dd
from analytic.numerics.double_double import Pair

_BLOCK_ENTRIES = 2**16  # leaves room in the cache for double-double's temporaries
_ENTRIES_WORTH_THREADS = 2**20


class Rows(NamedTuple):
    """Observations `target = design @ w + noise`, with independent noise of this precision.

    The precision is kept apart because multiplying it in would round the design.
    """

    design: Pair  # (N, M)
    target: Pair  # (N, P), a column for each output
    precision: float | Array = 1.0  # one number, or (N, 1)
    span: slice | NDArray[np.intp] | None = None  # where `take` found them

    def blocks(self, entries: int = _BLOCK_ENTRIES) -> list["Rows"]:
        """Views of consecutive rows, each tall enough for its M x M summary to be much smaller."""
        N, M = self.design.high.shape
        height = max(entries // M, 8 * M)
        if height >= N:
            return [self._replace(span=slice(N))] if N else []
        return [self.take(slice(start, start + height)) for start in range(0, N, height)]

    def sum_of_squares(self, w: Pair) -> float:
        """sum_n precision_n (target_n - design_n w)^2, from the residuals themselves."""
        minus_w = w.map(np.negative)

        def part(rows: Rows) -> float:
            residuals = dd.affine(rows.design, minus_w, rows.target)
            return float(np.vdot(rows.precision * residuals, residuals))

        return sum(over_blocks(part, [self]), 0.0)

    def log_normaliser(self) -> float:
        """The log likelihood of one output, were every residual zero."""
        per_row = np.log(self.precision) - math.log(2 * math.pi)
        return float(per_row.sum() if per_row.ndim else len(self.target.high) * per_row) / 2

    def take(self, span: slice | NDArray[np.intp]) -> "Rows":
        """Some of the rows."""
        take = itemgetter(span)
        precision = self.precision
        if isinstance(precision, np.ndarray):
            precision = precision[span]
        return Rows(self.design.map(take), self.target.map(take), precision, span)


def descent(groups: Sequence[Rows], w: Pair) -> Pair:
    """design^T precision (target - design w) over all the rows, entirely in double-double."""

    def part(rows: Rows) -> Pair:
        residuals = dd.subtract(rows.target, dd.matmul(rows.design, w))
        return dd.matmul(rows.design.T, dd.multiply(residuals, rows.precision))

    total = Pair(np.zeros_like(w.high))
    for term in over_blocks(part, groups):
        total = dd.add(total, term)
    return total


def over_blocks[T](
    work: Callable[[Rows], T], groups: Sequence[Rows], entries: int = _BLOCK_ENTRIES
) -> list[T]:
    """Apply `work` to each block. Results keep their order, so threads change no digit."""
    blocks = [block for rows in groups for block in rows.blocks(entries)]
    if len(blocks) * entries < _ENTRIES_WORTH_THREADS:
        return [work(block) for block in blocks]

    # BLAS threads poorly on thin matrices. Take the threads that it is allowed and use them here.
    threads = max((library["num_threads"] for library in _blas().info()), default=1)
    share = -(-len(blocks) // threads)
    settings: dict[str, Any] = dict(np.geterr())

    def run(start: int) -> list[T]:
        with np.errstate(**settings):
            return [work(block) for block in blocks[start : start + share]]

    with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        return [result for part in pool.map(run, range(0, len(blocks), share)) for result in part]


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
