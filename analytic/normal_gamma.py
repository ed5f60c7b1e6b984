"""The mean and the precision of a Gaussian (PRML 2.3.6): `unknown_noise` on a column of ones.

    p(mu, tau)       = N(mu | mu_0, 1 / (kappa_0 tau)) Gam(tau | a_0, b_0)  (2.154)
    p(y_n | mu, tau) = N(y_n | mu, 1 / tau)

`y` holds the N values. PRML's lambda is tau here, and its beta is kappa.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from analytic import unknown_noise, validate
from analytic.distributions import Gamma, Normal
from analytic.gaussian import Gaussian
from analytic.student_t import StudentTMargins
from analytic.unknown_noise import NormalGamma


@dataclass(frozen=True, kw_only=True)
class UnivariateNormalGamma:
    """N(mu | mean, 1 / (pseudo_count tau)) Gam(tau | shape, rate)."""

    mean: float
    pseudo_count: float
    shape: float
    rate: float

    def __post_init__(self) -> None:
        vars(self)["mean"] = validate.vector("mean", self.mean, 1, per="dimension").item()
        for name in ("pseudo_count", "shape", "rate"):
            vars(self)[name] = validate.positive(name, getattr(self, name))

    @property
    def precision_marginal(self) -> Gamma:
        """p(tau)."""
        return Gamma(shape=self.shape, rate=self.rate)

    @property
    def mean_marginal(self) -> StudentTMargins:
        """p(mu): Student's t with 2 a degrees of freedom and the squared scale b / (a kappa)."""
        return _one_weight("self", self).marginal.margins

    def mean_given(self, precision: ArrayLike) -> Normal:
        """p(mu | tau), for one tau or for an array of them."""
        tau = validate.all_positive("precision", precision)
        return Normal(mean=self.mean, variance=1 / (self.pseudo_count * tau))


def posterior(y: ArrayLike, *, prior: UnivariateNormalGamma) -> UnivariateNormalGamma:
    """p(mu, tau | y), a valid prior for more data.

    kappa_N = kappa_0 + N
    mu_N    = (kappa_0 mu_0 + N y_bar) / kappa_N
    a_N     = a_0 + N / 2
    b_N     = b_0 + 1/2 sum_n (y_n - y_bar)^2 + kappa_0 N / (2 kappa_N) (y_bar - mu_0)^2
    """
    problem = _as_regression(y, prior)
    after = unknown_noise.posterior(**problem)
    return UnivariateNormalGamma(
        mean=after.weights.mean[0],
        pseudo_count=prior.pseudo_count + len(problem["t"]),
        shape=after.shape,
        rate=after.rate,
    )


def predictive(posterior: UnivariateNormalGamma) -> StudentTMargins:
    """Student's t about mu_N, with 2 a_N dof and the squared scale (1 + 1 / kappa_N) b_N / a_N."""
    return unknown_noise.predictive([[1.0]], _one_weight("posterior", posterior))


def log_evidence(y: ArrayLike, *, prior: UnivariateNormalGamma) -> float:
    """ln p(y).

    p(y) = (2 pi)^(-N/2) b_0^a_0 / b_N^a_N Gamma(a_N) / Gamma(a_0) (kappa_0 / kappa_N)^(1/2)
    """
    return unknown_noise.log_evidence(**_as_regression(y, prior))


def _one_weight(name: str, given: UnivariateNormalGamma) -> NormalGamma:
    validate.instance(name, given, UnivariateNormalGamma)
    weights = Gaussian.from_precision(mean=given.mean, precision=given.pseudo_count)
    return NormalGamma(weights=weights, shape=given.shape, rate=given.rate)


def _as_regression(y: ArrayLike, prior: UnivariateNormalGamma) -> dict[str, Any]:
    t = validate.sample("y", y)
    return {"Phi": np.ones((len(t), 1)), "t": t, "prior": _one_weight("prior", prior)}
