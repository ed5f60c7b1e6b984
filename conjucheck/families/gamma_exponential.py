"""The rate of events under a Gamma prior, from waiting times."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special

import pymc_models
from analytic import gamma_exponential
from analytic.distributions import Gamma
from conjucheck.case import Case
from conjucheck.claims.symbols import Mistake, Prior, Symbol, Symbols, Values, quantity
from conjucheck.families import awkward, gamma_prior
from conjucheck.families.record import Family, Notation, rows_of
from conjucheck.families.worked import Worked


def a_N(a_0: Any, N: Any) -> Any:
    """The posterior Gamma's shape."""
    return a_0 + N


def b_N(b_0: Any, y: Any) -> Any:
    """The posterior Gamma's rate."""
    return b_0 + np.sum(y)


def mean_new(a_N: Any, b_N: Any) -> Any:
    """The mean of the next waiting time."""
    return b_N / (a_N - 1)


def log_predictive(y_new: Any, a_N: Any, b_N: Any) -> Any:
    """ln p(y_new | y), which is Lomax."""
    return np.log(a_N / b_N) - (a_N + 1) * np.log(1 + y_new / b_N)


def log_evidence(a_0: Any, b_0: Any, a_N: Any, b_N: Any) -> Any:
    """ln p(y)."""
    return special.gammaln(a_N) - special.gammaln(a_0) + a_0 * np.log(b_0) - a_N * np.log(b_N)


SYMBOLS = Symbols(
    Symbol("y", "The N waiting times", aliases=("x", "t", "times")),
    Symbol("N", "The number of waiting times", aliases=("n",)),
    *gamma_prior.SYMBOLS,
    Symbol("y_new", "The next waiting time"),
    Symbol("_prior", value=lambda a_0, b_0: Gamma(shape=a_0, rate=b_0)),
    Symbol("_after", value=lambda y, _prior: gamma_exponential.posterior(y, prior=_prior)),
    quantity(a_N, lambda _after: _after.shape, "alpha_N", "shape_N"),
    quantity(b_N, lambda _after: _after.rate, "beta_N", "rate_N"),
    quantity(mean_new, lambda _after: gamma_exponential.predictive(_after).mean, "predictive_mean"),
    quantity(
        log_predictive, lambda y_new, _after: gamma_exponential.log_evidence(y_new, prior=_after)
    ),
    quantity(
        log_evidence,
        lambda y, _prior: gamma_exponential.log_evidence(y, prior=_prior),
        "log_marginal_likelihood",
    ),
)

MISTAKES = (
    *gamma_prior.MISTAKES,
    Mistake("a_N", "the sum is added, as for counts", lambda a_0, y: a_0 + y.sum()),
    Mistake("b_N", "N is added, as for counts", lambda b_0, N: b_0 + N),
    Mistake("b_N", "the mean time stands for the sum", lambda b_0, y: b_0 + y.mean()),
    Mistake("mean_new", "1 / E[theta] stands for E[1 / theta]", lambda a_N, b_N: b_N / a_N),
    Mistake("mean_new", "the mean rate stands for the mean time", lambda a_N, b_N: a_N / b_N),
    Mistake(
        "log_predictive",
        "the posterior mean is plugged into an exponential",
        lambda y_new, a_N, b_N: np.log(a_N / b_N) - y_new * a_N / b_N,
    ),
)


def _problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for N in awkward.sample_sizes():
        y = np.round(0.1 + rng.exponential(rng.uniform(2, 4), N + 1), 2)
        yield {"N": N, "y": y[:N], "y_new": y[N], **awkward.gamma_prior(rng)}


def _cases(v: Values) -> tuple[Case]:
    claim, a, b = Gamma(shape=v["a_N"], rate=v["b_N"]), v.true("a_N"), v.true("b_N")
    twin = pymc_models.gamma_exponential
    case = Case(
        model=twin.build(v["y"], prior_shape=v["a_0"], prior_rate=v["b_0"]),
        posterior={"theta": claim},
        predictive={"y_new": gamma_exponential.predictive(claim)},
        updated={"y_new": {"theta": lambda y_new: Gamma(shape=a + 1, rate=b + y_new)}},
        log_evidence=float(v["log_evidence"]),
    )
    return (case,)


_WORKED = Worked(SYMBOLS, _cases, {"y": [0.8, 3.1, 0.2, 5.6, 1.9, 2.4], "a_0": 2.5, "b_0": 4.0})

FAMILY = Family(
    name="gamma-exponential",
    title="The rate of events under a Gamma prior, from waiting times",
    examples=(
        _WORKED.example(
            "gamma-exponential",
            "A rate of events, from waiting times",
            "Six waiting times that sum to 14, under a Gamma prior of shape 2.5 and rate 4.",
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
        r"p(y_n \mid \theta) = \theta e^{-\theta y_n}",
        r"a_N = a_0 + N",
        r"b_N = b_0 + \sum_n y_n",
        r"p(y_* \mid y) = \frac{a_N b_N^{a_N}}{(b_N + y_*)^{a_N + 1}}",
        r"p(y) = \frac{\Gamma(a_N)}{\Gamma(a_0)} \frac{b_0^{a_0}}{b_N^{a_N}}",
    ),
    notation=(
        *gamma_prior.NOTATION,
        Notation("a_N", scipy="`lomax`'s `c`"),
        Notation("b_N", scipy="`lomax`'s `scale`"),
    ),
    model_faults=(_WORKED.rate_as_scale(),),
)
