"""Bayes' theorem for Gaussian variables (PRML 2.3.3).

    p(x)     = N(x | mu, Lambda^-1)        (2.113)
    p(y | x) = N(y | A x + b, L^-1)        (2.114)

`prior` is p(x), `matrix` is A and `offset` is b, which is zero if left out. The noise is given as
`noise_covariance` (L^-1) or as `noise_precision` (L).
"""

import numpy as np
from numpy.typing import ArrayLike

from analytic import validate
from analytic.errors import InputError
from analytic.gaussian import Gaussian
from analytic.numerics import cholesky, solver
from analytic.numerics import double_double as dd
from analytic.numerics.double_double import Pair
from analytic.numerics.rows import Rows
from analytic.numerics.solver import Estimate


def marginal(
    prior: Gaussian,
    *,
    matrix: ArrayLike,
    offset: ArrayLike | None = None,
    noise_covariance: ArrayLike | None = None,
    noise_precision: ArrayLike | None = None,
) -> Gaussian:
    """p(y) = N(y | A mu + b, L^-1 + A Lambda^-1 A^T) (2.115)."""
    A, noise = _system(prior, matrix, offset, noise_covariance, noise_precision)
    return Gaussian.from_estimate(solver.propagate(prior.estimate, A, noise))


def posterior(
    y: ArrayLike,
    prior: Gaussian,
    *,
    matrix: ArrayLike,
    offset: ArrayLike | None = None,
    noise_covariance: ArrayLike | None = None,
    noise_precision: ArrayLike | None = None,
) -> Gaussian:
    """p(x | y) = N(x | Sigma {A^T L (y - b) + Lambda mu}, Sigma) (2.116).

    Here Sigma = (Lambda + A^T L A)^-1 (2.117).
    """
    if np.shape(matrix) == (0, validate.instance("prior", prior, Gaussian).size) and not np.size(y):
        return prior
    A, (b, factor) = _system(prior, matrix, offset, noise_covariance, noise_precision)
    observed = Pair(validate.vector("y", y, len(A.high), per="row of matrix")[:, None])
    # With L = R^T R, this is a regression of R (y - b) on R A with unit noise.
    R = factor.matrix
    rows = Rows(dd.matmul(R, A), dd.matmul(R, dd.subtract(observed, b)))
    return Gaussian.from_estimate(solver.solve(rows, prior.estimate))


def _system(
    prior: Gaussian,
    matrix: ArrayLike,
    offset: ArrayLike | None,
    covariance: ArrayLike | None,
    precision: ArrayLike | None,
) -> tuple[Pair, Estimate]:
    """A, and the distribution N(b, L^-1) of what is added to A x."""
    size = validate.instance("prior", prior, Gaussian).size
    A = validate.matrix("matrix", matrix, size, per="dimension of the prior")
    D = len(A)
    if D == 0:
        raise InputError(f"matrix must have at least one row, got shape {A.shape}")
    b = np.zeros(D) if offset is None else validate.vector("offset", offset, D, per="row of matrix")

    given = precision if covariance is None else covariance
    if given is None or (covariance is not None and precision is not None):
        got = "neither" if given is None else "both"
        raise InputError(f"give exactly one of noise_covariance and noise_precision, got {got}")
    name = "noise_precision" if covariance is None else "noise_covariance"
    _, factor = cholesky.factorise(
        name, validate.square(name, given, D), is_covariance=covariance is not None
    )
    return Pair(A), Estimate(Pair(b[:, None]), factor)
