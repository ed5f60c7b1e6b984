"""The rows of a weighted least-squares problem, and passes over them in cache-sized blocks."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, reduce
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytic.arrays import Array
from analytic.errors import InputError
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

    @property
    def shape(self) -> tuple[int, int, int]:
        """N, M and P."""
        N, M = self.design.high.shape
        return N, M, self.target.high.shape[1]

    def chunks(self) -> Iterator["Rows"]:
        """The rows, as many at a time as are in memory."""
        yield self

    def blocks(self, entries: int = _BLOCK_ENTRIES) -> list["Rows"]:
        """Views of consecutive rows, each tall enough for its M x M summary to be much smaller."""
        N, M = self.design.high.shape
        height = max(entries // M, 8 * M)
        if height >= N:
            return [self._replace(span=slice(N))] if N else []
        height = -(-N // (2 * -(-N // (2 * height))))  # an even number alike, to share out evenly
        return [self.take(slice(start, start + height)) for start in range(0, N, height)]

    def sum_of_squares(self, w: Pair) -> float:
        """sum_n precision_n (target_n - design_n w)^2, from the residuals themselves."""
        return _sum_of_squares(self, w)

    def log_normaliser(self) -> float:
        """The log likelihood of one output, were every residual zero."""
        return _log_normaliser(self)

    def take(self, span: slice | NDArray[np.intp]) -> "Rows":
        """Some of the rows."""
        take = itemgetter(span)
        precision = self.precision
        if isinstance(precision, np.ndarray):
            precision = precision[span]
        return Rows(self.design.map(take), self.target.map(take), precision, span)

    def without(self, index: NDArray[np.intp]) -> "Rows":
        """All but some of the rows."""
        return self.take(np.delete(np.arange(self.shape[0]), index))


class Stream(NamedTuple):
    """Rows that are never all in memory: each pass calls `read` for them, a chunk at a time."""

    read: Callable[[], Iterable[Rows]]
    shape: tuple[int, int, int]
    precision: float = 1.0

    def chunks(self) -> Iterator[Rows]:
        """One pass. Each chunk's span is its place among all the rows."""
        start = 0
        for rows in self.read():
            stop = start + rows.shape[0]
            yield rows._replace(precision=self.precision, span=slice(start, stop))
            start = stop
        if start != self.shape[0]:
            raise InputError(f"the data must have {self.shape[0]} rows on every pass, got {start}")

    def sum_of_squares(self, w: Pair) -> float:
        """As for `Rows`."""
        return _sum_of_squares(self, w)

    def log_normaliser(self) -> float:
        """As for `Rows`."""
        return _log_normaliser(self)

    def without(self, index: NDArray[np.intp]) -> "Stream":
        """As for `Rows`."""

        def read() -> Iterator[Rows]:
            for rows in self.chunks():
                assert isinstance(rows.span, slice)
                inside = index[(index >= rows.span.start) & (index < rows.span.stop)]
                yield rows.without(inside - rows.span.start) if len(inside) else rows

        N, M, P = self.shape
        return Stream(read, (N - len(index), M, P), self.precision)


type Data = Rows | Stream


def descent(groups: Sequence[Data], w: Pair) -> Pair:
    """design^T precision (target - design w) over all the rows, entirely in double-double."""

    def part(rows: Rows) -> Pair:
        residuals = dd.subtract(rows.target, dd.matmul(rows.design, w))
        return dd.matmul(rows.design.T, dd.multiply(residuals, rows.precision))

    zero = Pair(np.zeros_like(w.high))
    return summarise(part, lambda terms: reduce(dd.add, terms, zero), groups)


def rough_descent(groups: Sequence[Data], w: Array) -> Array:
    """The same with 17 bits more than float64 in each product, at a tenth of the cost."""

    def part(rows: Rows) -> Array:
        total, height = np.zeros_like(w), max(_BLOCK_ENTRIES // len(w), 1)
        for start in range(0, rows.shape[0], height):
            (A, low), (b, b_low), precision, _ = rows.take(slice(start, start + height))
            head, tail, unit = dd.split(A)
            w_head, w_tail, _ = dd.split(w * unit.T)
            r = b - head @ (w_head / unit.T) - (head @ (w_tail / unit.T) + tail @ w)
            r += (0 if b_low is None else b_low) - (0 if low is None else low @ w)
            r *= precision
            r_head, r_tail, _ = dd.split(r)
            total += head.T @ r_head + (head.T @ r_tail + tail.T @ r)
        return total

    return summarise(part, lambda terms: np.sum(terms, axis=0), groups)


def summarise[T](
    work: Callable[[Rows], T],
    merge: Callable[[list[T]], T],
    groups: Sequence[Data],
    entries: int = _BLOCK_ENTRIES,
) -> T:
    """Merge what `work` makes of each block: for a stream, after every chunk."""
    parts = over_blocks(work, [rows for rows in groups if isinstance(rows, Rows)], entries)
    for stream in groups:
        if isinstance(stream, Stream):
            for rows in stream.chunks():
                if rows.shape[0]:
                    parts = [merge(parts + over_blocks(work, [rows], entries))]
    return merge(parts)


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

    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        return [result for part in pool.map(run, range(0, len(blocks), share)) for result in part]


def one_blas_thread() -> Any:
    """A context in which BLAS keeps to the calling thread."""
    return _blas().limit(limits=1)


def _sum_of_squares(data: Data, w: Pair) -> float:
    minus_w = w.map(np.negative)

    def part(rows: Rows) -> float:
        residuals = dd.affine(rows.design, minus_w, rows.target)
        return float(np.vdot(rows.precision * residuals, residuals))

    def total(terms: list[float]) -> float:
        return sum(terms, 0.0)

    return summarise(part, total, [data])


def _log_normaliser(data: Data) -> float:
    per_row = np.log(data.precision) - math.log(2 * math.pi)
    return float(per_row.sum() if per_row.ndim else data.shape[0] * per_row) / 2


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
