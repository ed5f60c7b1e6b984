"""The rate of events, from the waiting times between them.

    p(theta)       = Gam(theta | a_0, b_0), with shape a_0 and rate b_0     (PRML 2.146)
    p(y_n | theta) = theta exp(-theta y_n)

`times` holds the N waiting times y_n.
"""

import math

from numpy.typing import ArrayLike

from analytic import validate
from analytic.arrays import Array
from analytic.distributions import Gamma, Lomax
from analytic.numerics.saddle_point import log_gamma


def posterior(times: ArrayLike, *, prior: Gamma) -> Gamma:
    """Gam(theta | a_0 + N, b_0 + sum_n y_n). It is a valid prior for more data."""
    validate.single("prior", prior, Gamma)
    y = _times(times)
    return Gamma(shape=prior.shape + len(y), rate=prior.rate + y.sum())


def predictive(posterior: Gamma) -> Lomax:
    """The next waiting time. The rate b_N of theta is its scale."""
    validate.instance("posterior", posterior, Gamma)
    return Lomax(shape=posterior.shape, scale=posterior.rate)


def log_evidence(times: ArrayLike, *, prior: Gamma) -> float:
    """ln p(y) = ln(Gamma(a_N) b_0^a_0) - ln(Gamma(a_0) b_N^a_N).

    It is found as ln p(y | theta) + ln p(theta) - ln p(theta | y), at the posterior mean.
    """
    after = posterior(times, prior=prior)
    y, theta = _times(times), after.mean
    gain = log_gamma(theta, after.shape, after.rate) - log_gamma(theta, prior.shape, prior.rate)
    return float(len(y) * math.log(theta) - theta * y.sum() - gain)


def _times(times: ArrayLike) -> Array:
    return validate.all_positive("times", validate.sample("times", times), or_zero=True)
