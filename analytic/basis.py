"""Design matrices Phi[n, j] = phi_j(x_n) (PRML 3.16).

`x` has shape (N,) for one input or (N, D) for several. The first column is the bias, phi_0 = 1,
unless `bias=False`.
"""

from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from analytic import validate
from analytic.arrays import Array
from analytic.errors import InputError
from analytic.numerics import double_double as dd
from analytic.numerics.double_double import Pair


def linear(x: ArrayLike, *, bias: bool = True) -> Array:
    """phi_j(x) = x_j (3.1)."""
    return _design([_inputs("x", x)], bias)


def polynomial(x: ArrayLike, *, degree: int, bias: bool = True) -> Array:
    """phi_j(x) = x^j for j up to `degree` (1.1), each rounded only once.

    Several inputs give every monomial up to that total degree: 1, a, b, a^2, ab, b^2, ...
    """
    return _monomials(x, degree, bias)[0]


def polynomial_low(x: ArrayLike, *, degree: int, bias: bool = True) -> Array:
    """The exact powers minus `polynomial`, to pass as `Phi_low`.

    At a high degree, rounding the powers to float64 already moves the weights in their 8th digit.
    """
    return _monomials(x, degree, bias)[1]


def gaussian(x: ArrayLike, *, centres: ArrayLike, width: float, bias: bool = True) -> Array:
    """phi_j(x) = exp(-|x - mu_j|^2 / (2 s^2)) (3.4).

    `centres` holds the mu_j, with shape (K,) or (K, D), and `width` is s.
    """
    with np.errstate(over="ignore"):
        distances = np.square(_offsets(x, centres, width)).sum(axis=2)
    return _design([np.exp(-distances / 2)], bias)


def sigmoid(x: ArrayLike, *, centres: ArrayLike, width: float, bias: bool = True) -> Array:
    """phi_j(x) = sigma((x - mu_j) / s), where sigma(a) = 1 / (1 + exp(-a)) (3.5, 3.6).

    `centres` holds the mu_j, with shape (K,) or (K, D), and `width` is s. Several inputs give K
    columns for each input in turn.
    """
    with np.errstate(over="ignore"):  # 1 / inf is the right limit
        values = 1 / (1 + np.exp(-_offsets(x, centres, width)))
    return _design(list(np.moveaxis(values, 2, 0)), bias)


def _inputs(name: str, value: ArrayLike) -> Array:
    array = validate.finite(name, value)
    if array.ndim > 2 or array.shape[1:] == (0,):
        raise InputError(
            f"{name} must have shape (N,) or (N, D) with D >= 1, got shape {array.shape}"
        )
    return array if array.ndim == 2 else array.reshape(-1, 1)


def _offsets(x: ArrayLike, centres: ArrayLike, width: float) -> Array:
    """(x_n - mu_j) / s, of shape (N, K, D)."""
    X, mu = _inputs("x", x), _inputs("centres", centres)
    D = X.shape[1]
    if mu.shape[1] != D or not len(mu):
        raise InputError(
            f"centres must have shape (K, {D}) with K >= 1, one column per input in x, "
            f"got shape {np.shape(centres)}"
        )
    return (X[:, None] - mu) / validate.positive("width", width)


def _monomials(x: ArrayLike, degree: int, bias: bool) -> tuple[Array, Array]:
    X = _inputs("x", x)
    degree = validate.integer("degree", degree, minimum=0 if bias else 1)
    terms: dict[tuple[int, ...], Pair] = {(): Pair(np.ones(len(X)), np.zeros(len(X)))}
    with np.errstate(over="ignore", invalid="ignore"):
        for order in range(1, degree + 1):
            for inputs in combinations_with_replacement(range(X.shape[1]), order):
                terms[inputs] = dd.multiply(terms[inputs[:-1]], X[:, inputs[-1]])
    highs, lows = zip(*list(terms.values())[0 if bias else 1 :], strict=True)
    high, low = np.column_stack(highs), np.column_stack(lows)
    if not np.isfinite(high).all():
        raise InputError(
            f"x must be small enough for its powers up to degree {degree} to fit in float64, "
            f"got a magnitude of {np.abs(X).max()}"
        )
    return high, low


def _design(columns: list[Array], bias: bool) -> Array:
    return np.hstack([np.ones((len(columns[0]), 1)), *columns] if bias else columns)
