"""Maximum likelihood and least squares (PRML 3.1.1 and 3.1.4).

`Phi` is the N x M design matrix, `t` the N targets, `w` the M weights and `noise_precision` is
beta. `Phi_low` is optional: what rounding took from the entries of Phi, as from
`basis.polynomial_low`. Whatever needs (Phi^T Phi)^-1 raises `RankDeficientError` if the columns
of Phi are dependent.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from analytic import regression, validate
from analytic.arrays import Array
from analytic.gaussian import Gaussian
from analytic.numerics import solver
from analytic.numerics.double_double import Pair
from analytic.numerics.rows import Rows, descent

# Residuals this far below the targets are the rounding of double-double, not of the data.
_EXACT_FIT = 1e-21


def cost(Phi: ArrayLike, t: ArrayLike, w: ArrayLike, *, Phi_low: ArrayLike | None = None) -> float:
    """E_D(w) = 1/2 sum_n (t_n - w^T phi_n)^2 (3.12)."""
    data = validate.data(Phi, t, Phi_low)
    return data.sum_of_squares(_column(w, data)) / 2


def gradient(
    Phi: ArrayLike, t: ArrayLike, w: ArrayLike, *, Phi_low: ArrayLike | None = None
) -> Array:
    """The gradient of the cost, Phi^T Phi w - Phi^T t."""
    return -log_likelihood_gradient(Phi, t, w, noise_precision=1.0, Phi_low=Phi_low)


def log_likelihood(
    Phi: ArrayLike,
    t: ArrayLike,
    w: ArrayLike,
    *,
    noise_precision: ArrayLike,
    Phi_low: ArrayLike | None = None,
) -> float:
    """ln p(t | w, beta) = N/2 ln beta - N/2 ln(2 pi) - beta E_D(w) (3.11)."""
    data = validate.data(Phi, t, Phi_low, noise_precision=noise_precision)
    return data.log_normaliser() - data.sum_of_squares(_column(w, data)) / 2


def log_likelihood_gradient(
    Phi: ArrayLike,
    t: ArrayLike,
    w: ArrayLike,
    *,
    noise_precision: ArrayLike,
    Phi_low: ArrayLike | None = None,
) -> Array:
    """The gradient of the log likelihood in w, beta sum_n (t_n - w^T phi_n) phi_n (3.13)."""
    data = validate.data(Phi, t, Phi_low, noise_precision=noise_precision)
    return descent([data], _column(w, data)).high[:, 0]


def weights(Phi: ArrayLike, t: ArrayLike, *, Phi_low: ArrayLike | None = None) -> Array:
    """w_ML = (Phi^T Phi)^-1 Phi^T t, the solution of the normal equations (3.15)."""
    return solver.solve(validate.data(Phi, t, Phi_low)).weights.high[:, 0]


def pseudo_inverse(Phi: ArrayLike, *, Phi_low: ArrayLike | None = None) -> Array:
    """(Phi^T Phi)^-1 Phi^T, of shape (M, N) (3.17)."""
    A = validate.design(Phi, Phi_low)
    R = solver.solve(Rows(A, Pair(np.zeros((len(A.high), 1))))).factor  # R^T R = Phi^T Phi
    return R.solve(R.solve(A.T, transposed=True)).high


def noise_precision(Phi: ArrayLike, t: ArrayLike, *, Phi_low: ArrayLike | None = None) -> float:
    """beta_ML, from 1 / beta_ML = 1/N sum_n (t_n - w_ML^T phi_n)^2 (3.21).

    It is infinite if the fit is exact.
    """
    data = validate.data(Phi, t, Phi_low)
    N, M = data.design.high.shape
    squares = data.sum_of_squares(solver.solve(data).weights)
    exact = N == M or math.sqrt(squares / N) <= _EXACT_FIT * np.abs(data.target.high).max()
    return math.inf if exact else N / squares


def ridge(
    Phi: ArrayLike, t: ArrayLike, *, penalty: float, Phi_low: ArrayLike | None = None
) -> Array:
    """w = (lambda I + Phi^T Phi)^-1 Phi^T t, where lambda is `penalty` (3.28).

    With lambda = alpha / beta this is the posterior's mode under the prior N(0, I / alpha) (3.55).
    Every weight is penalised, the bias too.
    """
    if validate.positive("penalty", penalty, or_zero=True) == 0:
        return weights(Phi, t, Phi_low=Phi_low)
    Phi = validate.matrix("Phi", Phi)
    prior = Gaussian.isotropic(size=Phi.shape[1], precision=penalty)
    return regression.posterior(
        Phi, t, prior=prior, noise_precision=1.0, Phi_low=Phi_low
    ).mean.copy()


def _column(w: ArrayLike, data: Rows) -> Pair:
    return Pair(validate.vector("w", w, data.design.high.shape[1], per="column of Phi")[:, None])
