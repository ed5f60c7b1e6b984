"""A probability of success, from counts of successes (PRML 2.1.1).

    p(theta)       = Beta(theta | a_0, b_0)     (2.13)
    p(y_n | theta) = Bin(y_n | n_n, theta)      (2.9)

`successes` holds the N counts y_n. `trials` holds the n_n, or is one number for them all.
"""

import numpy as np
from numpy.typing import ArrayLike

from analytic import dirichlet_multinomial, validate
from analytic.arrays import Array
from analytic.distributions import Beta, BetaBinomial, Dirichlet


def posterior(successes: ArrayLike, trials: ArrayLike, *, prior: Beta) -> Beta:
    """Beta(theta | a_0 + successes, b_0 + failures) (2.18). It is a valid prior for more data."""
    validate.single("prior", prior, Beta)
    m, l = _outcomes(successes, trials).sum(axis=0)
    return Beta(a=prior.a + m, b=prior.b + l)


def predictive(posterior: Beta, *, trials: ArrayLike = 1) -> BetaBinomial:
    """The successes in so many new `trials`. For one, its mean is (2.20)."""
    validate.instance("posterior", posterior, Beta)
    return BetaBinomial(trials=trials, a=posterior.a, b=posterior.b)


def log_evidence(successes: ArrayLike, trials: ArrayLike, *, prior: Beta) -> float:
    """ln p(y) = ln B(a_N, b_N) - ln B(a_0, b_0) + sum_n ln C(n_n, y_n)."""
    validate.single("prior", prior, Beta)
    two_categories = Dirichlet(concentration=[prior.a, prior.b])
    return dirichlet_multinomial.log_evidence(_outcomes(successes, trials), prior=two_categories)


def _outcomes(successes: ArrayLike, trials: ArrayLike) -> Array:
    """The successes beside the failures, shape (N, 2)."""
    y = validate.counts("successes", validate.sample("successes", successes))
    n = validate.counts("trials", trials)
    if n.ndim:
        n = validate.vector("trials", n, len(y), per="entry of successes")
    validate.require("successes", y, y <= n, "be at most trials")
    return np.column_stack([y, n - y])
