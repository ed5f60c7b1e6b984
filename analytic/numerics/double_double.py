"""Arithmetic to about 32 digits on pairs of float64 arrays, and refinement built on it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from analytic.arrays import Array
from analytic.errors import IllConditionedError

EPS = 2.0**-53

# Plain float64 is kept while rounding is amplified by no more than this: it leaves 13 digits.
SAFE_GROWTH = 1e3

_SLICES = 3  # of 18 bits or more each, which with float64's own 53 covers a pair's 106
_MAX_STEPS = 30
_WORST_STALL = 1e-7  # refinement that stops improving above this has failed


class Pair(NamedTuple):
    """The unevaluated sum high + low, where high is that sum rounded. None stands for zero."""

    high: Array
    low: Array | None = None

    def map(self, rearrange: Callable[[Array], Array]) -> "Pair":
        """Apply an exact operation, such as indexing, to both parts."""
        return Pair(rearrange(self.high), None if self.low is None else rearrange(self.low))

    @property
    def T(self) -> "Pair":
        return self.map(np.transpose)


def add(a: Pair, b: Pair) -> Pair:
    """a + b."""
    high, error = _two_sum(a.high, b.high)
    for low in (a.low, b.low):
        if low is not None:
            error += low
    return Pair(*_two_sum(high, error))


def subtract(a: Pair, b: Pair) -> Pair:
    """a - b."""
    return add(a, b.map(np.negative))


def multiply(a: Pair, b: Array | float) -> Pair:
    """a * b, entry by entry (Dekker's product)."""
    high = a.high * b
    (a_1, a_2), (b_1, b_2) = _halves(a.high), _halves(b)
    error = ((a_1 * b_1 - high) + a_1 * b_2 + a_2 * b_1) + a_2 * b_2
    if a.low is not None:
        error += a.low * b
    return Pair(*_two_sum(high, error))


def matmul(a: Pair, b: Pair) -> Pair:
    """a @ b at the speed of BLAS (Ozaki's scheme).

    Each matrix is cut into slices of so few bits that BLAS multiplies them without rounding.
    """
    # Slices lie on one grid, so first bring every row and column to one size, by powers of two.
    column_scale = _binade(b.high, axis=0)
    right = b.high / column_scale
    inner_scale = _binade(right, axis=1)
    right /= inner_scale
    left = a.high * (inner_scale.T * right.any(axis=1))
    row_scale = _binade(left, axis=1)
    left /= row_scale

    bits = (53 - (_SLICES * len(right)).bit_length()) // 2
    lefts, left_rests = _slices(left, bits)
    rights, right_rests = _slices(right, bits)
    small = left_rests[-1] @ right
    for piece, rest in zip(lefts, reversed(right_rests), strict=True):
        small += piece @ rest
    high, low = small, np.zeros_like(small)
    for order in reversed(range(_SLICES)):
        exact = lefts[0] @ rights[order]
        for i in range(1, order + 1):
            exact += lefts[i] @ rights[order - i]
        high, error = _two_sum(high, exact)
        low += error

    high, low = high * row_scale * column_scale, low * row_scale * column_scale
    if a.low is not None:
        low += a.low @ b.high
    if b.low is not None:
        low += a.high @ b.low
    return Pair(*_two_sum(high, low))


def split(a: Array) -> tuple[Array, Array, Array]:
    """Each column's leading 17 bits, which BLAS multiplies exactly; the rest; and their scales."""
    unit = _binade(a, axis=0)
    shift = 1.5 * 2.0 ** (52 - 17) * unit
    head = a + shift
    head -= shift
    return head, a - head, unit


def affine(a: Pair, x: Pair, b: Pair | None = None) -> Array:
    """a @ x + b, rounded to float64. Double-double is used only if the terms cancel."""
    result = a.high @ x.high if b is None else a.high @ x.high + b.high
    terms = np.abs(a.high) @ np.abs(x.high)
    if terms.max(initial=0) <= SAFE_GROWTH * np.abs(result).max(initial=0):
        return result
    return (matmul(a, x) if b is None else add(matmul(a, x), b)).high


def refine(x: Pair, step: Callable[[Pair], tuple[Pair, float]], tolerance: float) -> Pair:
    """Add corrections to x. `step` returns the next one, with its size relative to x."""
    previous = 1.0
    for count in range(_MAX_STEPS):
        correction, change = step(x)
        x = add(x, correction)
        # Convergence is linear, so the error left is the last change times the rate.
        if change * min(change / previous, 1) <= tolerance:
            return x
        if count and not change < previous / 2:
            break
        previous = change
    if change < _WORST_STALL:
        return x
    raise IllConditionedError


def relative_size(change: Array, scale: Array) -> float:
    """The largest ratio, over the columns, of the largest change to that column's scale."""
    return float((np.abs(change).max(axis=0) / np.maximum(scale, math.ulp(0))).max(initial=0))


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _halves(a: Array | float) -> tuple[Array, Array]:
    spread = np.multiply(a, 2.0**27 + 1)
    high = spread - (spread - a)
    return high, a - high


def _binade(a: Array, axis: int) -> Array:
    """The power of two just above the largest magnitude along an axis."""
    return np.ldexp(1.0, np.frexp(np.abs(a).max(axis=axis, keepdims=True, initial=0))[1])


def _slices(a: Array, bits: int) -> tuple[list[Array], list[Array]]:
    """Successive groups of `bits` binary places of a, and what remains after each."""
    pieces, rests = [], []
    for k in range(1, _SLICES + 1):
        shift = 1.5 * 2.0 ** (52 - k * bits)
        piece = a + shift
        piece -= shift
        a = a - piece
        pieces.append(piece)
        rests.append(a)
    return pieces, rests
