"""The probabilities of K categories, from counts of each (PRML 2.2.1).

    p(theta)       = Dir(theta | alpha_0)               (2.38)
    p(y_n | theta) = Mult(y_n | theta, sum_k y_nk)      (2.34)

`counts` is N x K, one row for each set of trials. A vector of K counts is one row.
"""

from numpy.typing import ArrayLike

from analytic import validate
from analytic.arrays import Array
from analytic.distributions import Dirichlet, DirichletMultinomial
from analytic.numerics.saddle_point import log_dirichlet, log_multinomial


def posterior(counts: ArrayLike, *, prior: Dirichlet) -> Dirichlet:
    """Dir(theta | alpha_0 + sum_n y_n) (2.41). It is a valid prior for more data."""
    y = _rows(counts, prior)
    return Dirichlet(concentration=prior.concentration + y.sum(axis=0))


def predictive(posterior: Dirichlet, *, trials: int = 1) -> DirichletMultinomial:
    """The counts of each category in so many new `trials`."""
    alpha_N = validate.instance("posterior", posterior, Dirichlet).concentration
    return DirichletMultinomial(trials=trials, concentration=alpha_N)


def log_evidence(counts: ArrayLike, *, prior: Dirichlet) -> float:
    """ln p(y) = ln B(alpha_N) - ln B(alpha_0), plus each row's log multinomial coefficient.

    It is found as ln p(y | theta) + ln p(theta) - ln p(theta | y), at the posterior mean.
    """
    y = _rows(counts, prior)
    after = posterior(y, prior=prior)
    theta, alpha_0, alpha_N = after.mean, prior.concentration, after.concentration
    likelihood = float(log_multinomial(y, theta).sum())
    return likelihood + log_dirichlet(theta, alpha_0) - log_dirichlet(theta, alpha_N)


def _rows(counts: ArrayLike, prior: Dirichlet) -> Array:
    K = len(validate.instance("prior", prior, Dirichlet).concentration)
    return validate.rows("counts", validate.counts("counts", counts), K, per="category")
