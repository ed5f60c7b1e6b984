"""The rate of events, from counts in intervals of equal length.

    p(theta)       = Gam(theta | a_0, b_0), with shape a_0 and rate b_0     (PRML 2.146)
    p(y_n | theta) = theta^y_n exp(-theta) / y_n!

`counts` holds the N counts y_n.
"""

from numpy.typing import ArrayLike

from analytic import validate
from analytic.arrays import Array
from analytic.distributions import Gamma, NegativeBinomial
from analytic.numerics.saddle_point import log_gamma, log_poisson


def posterior(counts: ArrayLike, *, prior: Gamma) -> Gamma:
    """Gam(theta | a_0 + sum_n y_n, b_0 + N). It is a valid prior for more data."""
    validate.single("prior", prior, Gamma)
    y = _counts(counts)
    return Gamma(shape=prior.shape + y.sum(), rate=prior.rate + len(y))


def predictive(posterior: Gamma) -> NegativeBinomial:
    """The count in one more interval."""
    validate.instance("posterior", posterior, Gamma)
    return NegativeBinomial(shape=posterior.shape, rate=posterior.rate)


def log_evidence(counts: ArrayLike, *, prior: Gamma) -> float:
    """ln p(y) = ln(Gamma(a_N) b_0^a_0) - ln(Gamma(a_0) b_N^a_N) - sum_n ln y_n!.

    It is found as ln p(y | theta) + ln p(theta) - ln p(theta | y), at the posterior mean.
    """
    after = posterior(counts, prior=prior)
    theta = after.mean
    gain = log_gamma(theta, after.shape, after.rate) - log_gamma(theta, prior.shape, prior.rate)
    return float(log_poisson(_counts(counts), theta).sum() - gain)


def _counts(counts: ArrayLike) -> Array:
    return validate.counts("counts", validate.sample("counts", counts))
