"""Bayesian linear regression with known noise (PRML 3.3).

    p(w)     = N(w | m_0, S_0)              (3.48)
    p(t | w) = N(t | Phi w, I / beta)       (3.10)

`Phi` is the N x M design matrix, `t` the N targets and `noise_precision` is beta: one number,
or one for each row, which makes beta Phi^T Phi the weighted sum over the rows (exercise 3.3).
`Phi_low` is optional: what rounding took from the entries of Phi, as from `basis.polynomial_low`.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from analytic import validate
from analytic.arrays import Array
from analytic.errors import IllConditionedError, InputError
from analytic.gaussian import Gaussian
from analytic.numerics import double_double as dd
from analytic.numerics import solver
from analytic.numerics.factor import Factor
from analytic.numerics.rows import Rows
from analytic.predictive import Predictive


def posterior(
    Phi: ArrayLike,
    t: ArrayLike,
    *,
    prior: Gaussian,
    noise_precision: ArrayLike,
    Phi_low: ArrayLike | None = None,
) -> Gaussian:
    """p(w | t) = N(w | m_N, S_N) (3.49), for any N >= 0. It is a valid prior for more data.

    m_N    = S_N (S_0^-1 m_0 + beta Phi^T t)    (3.50)
    S_N^-1 = S_0^-1 + beta Phi^T Phi            (3.51)

    These are the normal equations of least squares on the data and the prior together.
    """
    M = validate.instance("prior", prior, Gaussian).size
    check = partial(validate.data, Phi, t, Phi_low, columns=M, noise_precision=noise_precision)
    try:  # a NaN or an infinity fails the solve, so they need no pass of their own
        return Gaussian.from_estimate(solver.solve(check(entries=False), prior.estimate))
    except IllConditionedError:
        check()
        raise


def update(prior: Gaussian, phi: ArrayLike, t: ArrayLike, *, noise_precision: float) -> Gaussian:
    """The posterior after one more point, with basis vector `phi` and target `t` (3.50, 3.51).

    It takes O(M^2), or O(M^3) when the result has to be corrected in double-double.
    """
    M = validate.instance("prior", prior, Gaussian).size
    row = validate.real("phi", phi)
    row = validate.vector("phi", row[0] if row.shape == (1, M) else row, M, per="weight")
    target = validate.vector("t", t, 1, per="point")
    data = Rows(dd.Pair(row[None]), dd.Pair(target[None]), validate.noise(noise_precision, 1))
    return Gaussian.from_estimate(solver.solve(data, prior.estimate))


def flat_posterior(
    Phi: ArrayLike, t: ArrayLike, *, noise_precision: ArrayLike, Phi_low: ArrayLike | None = None
) -> Gaussian:
    """N(w | w_ML, (beta Phi^T Phi)^-1): (3.49) in the limit S_0^-1 = 0.

    Raises `RankDeficientError` if the columns of Phi are dependent, as it is then improper.
    """
    data = validate.data(Phi, t, Phi_low, noise_precision=noise_precision)
    return Gaussian.from_estimate(solver.solve(data))


def predictive(
    Phi_new: ArrayLike,
    posterior: Gaussian,
    *,
    noise_precision: ArrayLike,
    Phi_low: ArrayLike | None = None,
) -> Predictive:
    """N(t | m_N^T phi, sigma_N^2) for each row phi of `Phi_new` (3.58).

    sigma_N^2 = 1 / beta + phi^T S_N phi    (3.59)
    """
    M = validate.instance("posterior", posterior, Gaussian).size
    Phi = validate.design(Phi_new, Phi_low, M, name="Phi_new")
    beta = validate.noise(noise_precision, len(Phi.high), name="Phi_new")
    m_N, R = posterior.estimate
    # phi^T S_N phi = |R^-T phi|^2, which cannot come out negative.
    spread = R.solve(Phi.T, transposed=True).high
    return Predictive(
        mean=dd.affine(Phi, m_N)[:, 0],
        noise_variance=1 / beta,
        weight_variance=np.square(spread).sum(axis=0),
    )


def joint_predictive(
    Phi_new: ArrayLike,
    posterior: Gaussian,
    *,
    noise_precision: ArrayLike,
    Phi_low: ArrayLike | None = None,
) -> Gaussian:
    """N(t | Phi m_N, I / beta + Phi S_N Phi^T) for all the rows together: (3.57) by (2.115)."""
    M = validate.instance("posterior", posterior, Gaussian).size
    Phi = validate.design(Phi_new, Phi_low, M, name="Phi_new")
    beta = validate.noise(noise_precision, len(Phi.high), name="Phi_new")
    if not len(Phi.high):
        raise InputError(f"Phi_new must have at least one row, got shape {Phi.high.shape}")
    noise = solver.Estimate(
        dd.Pair(np.zeros((len(Phi.high), 1))), Factor.diagonal(beta, len(Phi.high))
    )
    return Gaussian.from_estimate(solver.propagate(posterior.estimate, Phi, noise))


def log_evidence(
    Phi: ArrayLike,
    t: ArrayLike,
    *,
    prior: Gaussian,
    noise_precision: ArrayLike,
    Phi_low: ArrayLike | None = None,
) -> float:
    """ln p(t): (3.86) for any Gaussian prior.

    ln p(t) = N/2 ln(beta / 2 pi) - E(m_N) + 1/2 ln |S_0^-1| - 1/2 ln |S_N^-1|
    E(m_N)  = beta/2 |t - Phi m_N|^2 + 1/2 (m_N - m_0)^T S_0^-1 (m_N - m_0)    (3.82)
    """
    M = validate.instance("prior", prior, Gaussian).size
    data = validate.data(Phi, t, Phi_low, columns=M, noise_precision=noise_precision)
    return solver.log_evidence(data, prior.estimate)


def equivalent_kernel(
    Phi_new: ArrayLike, Phi: ArrayLike, posterior: Gaussian, *, noise_precision: ArrayLike
) -> Array:
    """k(x, x_n) = beta phi(x)^T S_N phi(x_n) (3.62), with a row for each row of `Phi_new`.

    Under a prior of mean zero, the predictive mean is this matrix times t (3.61).
    """
    M = validate.instance("posterior", posterior, Gaussian).size
    new, old = validate.design(Phi_new, None, M, name="Phi_new"), validate.design(Phi, None, M)
    beta = validate.noise(noise_precision, len(old.high))
    R = posterior.estimate.factor
    left, right = (R.solve(A.T, transposed=True).high.T for A in (new, old))
    return left @ (beta * right).T
