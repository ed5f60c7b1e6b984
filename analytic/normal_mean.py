"""The mean of a Gaussian of known variance (PRML 2.3.6): regression on a column of ones.

    p(mu)       = N(mu | mu_0, sigma_0^2)   (2.138)
    p(y_n | mu) = N(y_n | mu, sigma^2)      (2.137)

`y` holds the N values and `noise_variance` is sigma^2.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from analytic import regression, validate
from analytic.distributions import Normal
from analytic.gaussian import Gaussian


def posterior(y: ArrayLike, *, prior: Normal, noise_variance: float) -> Normal:
    """N(mu | mu_N, sigma_N^2) (2.140). It is a valid prior for more data.

    mu_N          = sigma_N^2 (mu_0 / sigma_0^2 + sum_n y_n / sigma^2)  (2.141)
    1 / sigma_N^2 = 1 / sigma_0^2 + N / sigma^2                         (2.142)
    """
    weight = regression.posterior(**_as_regression(y, prior, noise_variance))
    return Normal(mean=weight.mean[0], variance=weight.variance[0])


def predictive(posterior: Normal, *, noise_variance: float) -> Normal:
    """N(y | mu_N, sigma^2 + sigma_N^2)."""
    validate.instance("posterior", posterior, Normal)
    noise = validate.positive("noise_variance", noise_variance)
    return Normal(mean=posterior.mean, variance=noise + posterior.variance)


def log_evidence(y: ArrayLike, *, prior: Normal, noise_variance: float) -> float:
    """ln p(y) = ln N(y | mu_0 1, sigma^2 I + sigma_0^2 1 1^T)."""
    return regression.log_evidence(**_as_regression(y, prior, noise_variance))


def _as_regression(y: ArrayLike, prior: Normal, noise_variance: float) -> dict[str, Any]:
    validate.single("prior", prior, Normal)
    t = validate.sample("y", y)
    return {
        "Phi": np.ones((len(t), 1)),
        "t": t,
        "prior": Gaussian(mean=prior.mean, covariance=prior.variance),
        "noise_precision": 1 / validate.positive("noise_variance", noise_variance),
    }
