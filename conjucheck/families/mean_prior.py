"""What normal-gamma and normal-Wishart share: a prior on mu that is worth kappa_0 points."""

from typing import Any

import numpy as np

from conjucheck.claims.symbols import Mistake, Symbol, quantity


def kappa_N(kappa_0: Any, N: Any) -> Any:
    """The number of points that the posterior of mu is worth."""
    return kappa_0 + N


def mu_N(kappa_0: Any, mu_0: Any, y: Any, kappa_N: Any) -> Any:
    """The posterior mean of mu."""
    return (kappa_0 * mu_0 + np.sum(y, axis=0)) / kappa_N


SYMBOLS = (
    Symbol("N", "The number of points", aliases=("n",)),
    Symbol("mu_0", "The prior mean of mu", aliases=("m_0",)),
    Symbol("kappa_0", "The number of points that the prior of mu is worth", aliases=("lambda_0",)),
    Symbol("y_new", "The next point"),
    Symbol("y_bar", "The mean of the points", lambda y: y.mean(axis=0), aliases=("x_bar",)),
    quantity(kappa_N, lambda _after: _after.pseudo_count, "lambda_N"),
    quantity(mu_N, lambda _after: _after.mean, "m_N", "posterior_mean"),
)

MISTAKES = (
    Mistake("kappa_N", "N / 2 is added in place of N", lambda N: N / 2, misread="N"),
    Mistake("kappa_N", "kappa_0 is taken for a variance", lambda kappa_0: 1 / kappa_0, "kappa_0"),
    Mistake("mu_N", "the prior term kappa_0 mu_0 is dropped", lambda mu_0: 0 * mu_0, "mu_0"),
    Mistake("mu_N", "the mean of y stands for its sum", lambda y, N: y / N, misread="y"),
    Mistake(
        "log_evidence",
        "the power of kappa_0 / kappa_N is missing",
        lambda log_evidence, mu_0, kappa_0, kappa_N: (
            log_evidence - np.size(mu_0) / 2 * np.log(kappa_0 / kappa_N)
        ),
    ),
)
