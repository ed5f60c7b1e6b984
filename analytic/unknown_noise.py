"""Bayesian linear regression with unknown noise (PRML exercises 3.12, 3.13 and 3.23).

    p(w, tau)     = N(w | m_0, S_0 / tau) Gam(tau | a_0, b_0)    (3.112)
    p(t | w, tau) = N(t | Phi w, I / tau)

tau is the noise precision, which PRML calls beta; a is a shape and b a rate. Two improper priors
are flat in w: "reference" is also flat in ln sigma, and "flat-sigma" in sigma = tau^(-1/2).
`Phi_low` is optional: what rounding took from the entries of Phi, as from `basis.polynomial_low`.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from analytic import regression, validate
from analytic.distributions import Gamma
from analytic.errors import IllConditionedError, InputError, PerfectFitError
from analytic.gaussian import Gaussian
from analytic.numerics import solver
from analytic.numerics.double_double import EPS
from analytic.numerics.rows import Data
from analytic.student_t import StudentT, StudentTMargins, log_mixture

# The degrees of freedom that each improper prior takes from N - M.
IMPROPER = {"reference": 0, "flat-sigma": 1}

_ROUNDING = 8 * EPS  # of the terms that a fitted value sums
_SURELY_NOISE = 1e-8  # of the targets, however much those terms cancel
_SQUARABLE = 1e140


@dataclass(frozen=True, kw_only=True, eq=False)
class NormalGamma:
    """w | tau ~ N(mean, covariance / tau) and tau ~ Gamma(shape, rate) (3.112).

    Attributes:
        weights: The Gaussian of w at tau = 1.
        shape: a, half the degrees of freedom.
        rate: b, so that tau has mean a / b.
    """

    weights: Gaussian
    shape: float
    rate: float

    def __post_init__(self) -> None:
        validate.instance("weights", self.weights, Gaussian)
        vars(self).update(
            shape=validate.positive("shape", self.shape), rate=validate.positive("rate", self.rate)
        )

    @property
    def noise_precision(self) -> Gamma:
        """p(tau)."""
        return Gamma(shape=self.shape, rate=self.rate)

    @cached_property
    def marginal(self) -> StudentT:
        """p(w) = St(w | m, (b / a) S, 2 a)."""
        return StudentT(core=self.weights.scaled(self.rate / self.shape), dof=2 * self.shape)


type Prior = NormalGamma | Literal["reference", "flat-sigma"]


def posterior(
    Phi: ArrayLike, t: ArrayLike, *, prior: Prior, Phi_low: ArrayLike | None = None
) -> NormalGamma:
    """p(w, tau | t) = N(w | m_N, S_N / tau) Gam(tau | a_N, b_N) (3.113): a valid next prior.

    S_N^-1 = S_0^-1 + Phi^T Phi
    m_N    = S_N (S_0^-1 m_0 + Phi^T t)
    a_N    = a_0 + N / 2
    b_N    = b_0 + 1/2 |t - Phi m_N|^2 + 1/2 (m_N - m_0)^T S_0^-1 (m_N - m_0)

    The improper priors have S_0^-1 = 0 and b_0 = 0, and give 2 a_N = N - M or N - M - 1. Too few
    points then raise `InputError`, dependent columns `RankDeficientError`, and residuals that are
    only rounding `PerfectFitError`.
    """
    return from_rows(validate.data(Phi, t, Phi_low, columns=width(prior)), prior)


def predictive(
    Phi_new: ArrayLike, posterior: NormalGamma, *, Phi_low: ArrayLike | None = None
) -> StudentTMargins:
    """St(t | m_N^T phi, (b_N / a_N) (1 + phi^T S_N phi), 2 a_N) for each row phi (3.114)."""
    validate.instance("posterior", posterior, NormalGamma)
    a_N, b_N = posterior.shape, posterior.rate
    unit = regression.predictive(Phi_new, posterior.weights, noise_precision=1.0, Phi_low=Phi_low)
    return StudentTMargins(mean=unit.mean, scale=unit.sd * math.sqrt(b_N / a_N), dof=2 * a_N)


def joint_predictive(
    Phi_new: ArrayLike, posterior: NormalGamma, *, Phi_low: ArrayLike | None = None
) -> StudentT:
    """St(t | Phi m_N, (b_N / a_N) (I + Phi S_N Phi^T), 2 a_N) for all the rows together."""
    weights = validate.instance("posterior", posterior, NormalGamma).weights
    unit = regression.joint_predictive(Phi_new, weights, noise_precision=1.0, Phi_low=Phi_low)
    return NormalGamma(weights=unit, shape=posterior.shape, rate=posterior.rate).marginal


def log_evidence(
    Phi: ArrayLike, t: ArrayLike, *, prior: NormalGamma, Phi_low: ArrayLike | None = None
) -> float:
    """ln p(t) (3.118). An improper prior has none.

    p(t) = (2 pi)^(-N/2) b_0^a_0 / b_N^a_N Gamma(a_N) / Gamma(a_0) |S_N|^(1/2) / |S_0|^(1/2)
    """
    if isinstance(prior, str) and prior in IMPROPER:
        raise InputError(f"prior must be proper to have an evidence, a NormalGamma, got {prior!r}")
    start = validate.instance("prior", prior, NormalGamma).weights.estimate
    data = validate.data(Phi, t, Phi_low, columns=prior.weights.size)
    m_N, R_N = solver.solve(data, start)
    squares, N = solver.misfit(data, m_N, start), len(data.target.high)
    constant = data.log_normaliser() + start.factor.log_determinant() - R_N.log_determinant()
    return constant + float(log_mixture(squares, N, shape=prior.shape, rate=prior.rate))


def width(prior: object) -> int | None:
    """The number of weights that a prior of this module fixes, once it is seen to be one."""
    if isinstance(prior, NormalGamma):
        return prior.weights.size
    if isinstance(prior, str) and prior in IMPROPER:
        return None
    raise InputError(
        "prior must be an analytic.NormalGamma, 'reference' or 'flat-sigma', "
        f"got {repr(prior) if isinstance(prior, str) else type(prior).__name__}"
    )


def from_rows(data: Data, prior: Prior) -> NormalGamma:
    """`posterior`, on arguments that are already checked."""
    N, M, _ = data.shape
    if isinstance(prior, NormalGamma):
        start, a_N, b_0 = prior.weights.estimate, prior.shape + N / 2, prior.rate
    else:
        start, a_N, b_0 = None, (N - M - IMPROPER[prior]) / 2, 0.0
        if a_N <= 0:
            raise InputError(
                f"Phi must have at least {M + IMPROPER[prior] + 1} rows for {M} weights under the "
                f"{prior!r} prior, got {N}: too few points leave the posterior improper"
            )
    estimate = solver.solve(data, start)
    with np.errstate(over="ignore"):
        squares = solver.misfit(data, estimate.weights, start)
    if start is None:
        _require_noise(data, estimate, squares)
    if not math.isfinite(squares):
        raise IllConditionedError
    return NormalGamma(weights=Gaussian.from_estimate(estimate), shape=a_N, rate=b_0 + squares / 2)


def _require_noise(data: Data, estimate: solver.Estimate, squares: float) -> None:
    # R's columns have the norms of Phi's, and R w that of the fitted values: no pass is needed.
    effects = estimate.factor.matrix.high * estimate.weights.high.T
    size = math.hypot(*effects.sum(axis=1), math.sqrt(squares))
    if not 1 / _SQUARABLE < size < _SQUARABLE and any(c.target.high.any() for c in data.chunks()):
        raise IllConditionedError
    terms = np.linalg.norm(effects, axis=0).sum()
    if math.sqrt(squares) <= min(_ROUNDING * (size + terms), _SURELY_NOISE * size):
        raise PerfectFitError
