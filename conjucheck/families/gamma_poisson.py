"""The rate of events under a Gamma prior, from counts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special

import pymc_models
from analytic import gamma_poisson
from analytic.distributions import Gamma
from conjucheck.case import Case
from conjucheck.claims.symbols import Mistake, Prior, Symbol, Symbols, Values, quantity
from conjucheck.families import awkward, gamma_prior
from conjucheck.families.record import Family, Notation, rows_of
from conjucheck.families.worked import Worked


def a_N(a_0: Any, y: Any) -> Any:
    """The posterior Gamma's shape."""
    return a_0 + np.sum(y)


def b_N(b_0: Any, N: Any) -> Any:
    """The posterior Gamma's rate."""
    return b_0 + N


def var_new(a_N: Any, b_N: Any) -> Any:
    """The variance of the next count."""
    return a_N / b_N + a_N / b_N**2


def log_predictive(y_new: Any, a_N: Any, b_N: Any) -> Any:
    """ln p(y_new | y), which is negative binomial."""
    ways = special.gammaln(a_N + y_new) - special.gammaln(a_N) - special.gammaln(y_new + 1)
    return ways + a_N * np.log(b_N / (b_N + 1)) - y_new * np.log(b_N + 1)


def log_evidence(y: Any, a_0: Any, b_0: Any, a_N: Any, b_N: Any) -> Any:
    """ln p(y), with the factorials."""
    gammas = special.gammaln(a_N) - special.gammaln(a_0) - np.sum(special.gammaln(y + 1))
    return gammas + a_0 * np.log(b_0) - a_N * np.log(b_N)


SYMBOLS = Symbols(
    Symbol("y", "The counts in N intervals of equal length", aliases=("x", "counts")),
    Symbol("N", "The number of intervals", aliases=("n",)),
    *gamma_prior.SYMBOLS,
    Symbol("y_new", "The count in one more interval"),
    Symbol("_prior", value=lambda a_0, b_0: Gamma(shape=a_0, rate=b_0)),
    Symbol("_after", value=lambda y, _prior: gamma_poisson.posterior(y, prior=_prior)),
    quantity(a_N, lambda _after: _after.shape, "alpha_N", "shape_N"),
    quantity(b_N, lambda _after: _after.rate, "beta_N", "rate_N"),
    quantity(var_new, lambda _after: _after.mean + _after.variance, "predictive_variance"),
    quantity(log_predictive, lambda y_new, _after: gamma_poisson.log_evidence(y_new, prior=_after)),
    quantity(
        log_evidence,
        lambda y, _prior: gamma_poisson.log_evidence(y, prior=_prior),
        "log_marginal_likelihood",
    ),
)

MISTAKES = (
    *gamma_prior.MISTAKES,
    Mistake("a_N", "the mean count stands for the sum", lambda a_0, y: a_0 + y.mean()),
    Mistake("a_N", "N is added, as for waiting times", lambda a_0, N: a_0 + N),
    Mistake("b_N", "the sum is added, as for waiting times", lambda b_0, y: b_0 + y.sum()),
    Mistake("b_N", "1 is added, as for a single count", lambda b_0: b_0 + 1),
    Mistake("var_new", "the uncertainty in theta is left out", lambda a_N, b_N: a_N / b_N),
    Mistake("var_new", "the Poisson noise is left out", lambda a_N, b_N: a_N / b_N**2),
    Mistake(
        "log_predictive",
        "the negative binomial's p and 1 - p are exchanged",
        lambda b_N: 1 / b_N,
        misread="b_N",
    ),
    Mistake(
        "log_evidence",
        "the factorials of the counts are missing",
        lambda log_evidence, y: log_evidence + special.gammaln(y + 1).sum(),
    ),
)


def _problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for N in awkward.sample_sizes():
        y = 2 + rng.poisson(rng.uniform(1, 5), N + 1)  # 0! = 1! = 1 would hide the factorials
        yield {"N": N, "y": y[:N], "y_new": y[N], **awkward.gamma_prior(rng)}


def _cases(v: Values) -> tuple[Case]:
    claim, a, b = Gamma(shape=v["a_N"], rate=v["b_N"]), v.true("a_N"), v.true("b_N")
    case = Case(
        model=pymc_models.gamma_poisson.build(v["y"], prior_shape=v["a_0"], prior_rate=v["b_0"]),
        posterior={"theta": claim},
        predictive={"y_new": gamma_poisson.predictive(claim)},
        updated={"y_new": {"theta": lambda y_new: Gamma(shape=a + y_new, rate=b + 1)}},
        log_evidence=float(v["log_evidence"]),
    )
    return (case,)


_WORKED = Worked(SYMBOLS, _cases, {"y": [4, 7, 0, 5, 3, 6], "a_0": 3.0, "b_0": 0.4})

FAMILY = Family(
    name="gamma-poisson",
    title="The rate of events under a Gamma prior, from counts",
    examples=(
        _WORKED.example(
            "gamma-poisson",
            "A rate of events, from counts",
            "25 events in six intervals, under a Gamma prior of shape 3 and rate 0.4.",
        ),
    ),
    symbols=SYMBOLS,
    problems=_problems,
    cases=_cases,
    mistakes=MISTAKES,
    rows=rows_of("N", "y"),
    carry={"a_0": "a_N", "b_0": "b_N"},
    equations=(
        r"p(\theta) = \mathrm{Gam}(\theta \mid a_0, b_0)",
        r"p(y_n \mid \theta) = \theta^{y_n} e^{-\theta} / y_n!",
        r"a_N = a_0 + \sum_n y_n",
        r"b_N = b_0 + N",
        r"p(y_* \mid y) = \frac{\Gamma(a_N + y_*)}{\Gamma(a_N) y_*!}"
        r" \frac{b_N^{a_N}}{(b_N + 1)^{a_N + y_*}}",
        r"p(y) = \frac{\Gamma(a_N)}{\Gamma(a_0)} \frac{b_0^{a_0}}{b_N^{a_N}} / \prod_n y_n!",
    ),
    notation=(
        *gamma_prior.NOTATION,
        Notation("a_N", scipy="`nbinom`'s `n`", pymc="`NegativeBinomial`'s `alpha`"),
        Notation("b_N", scipy="`nbinom`'s `p / (1 - p)`", pymc="`NegativeBinomial`'s `alpha / mu`"),
    ),
    model_faults=(_WORKED.rate_as_scale(),),
)
