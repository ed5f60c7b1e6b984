"""A probability of success under a Beta prior (PRML 2.1.1)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special

import pymc_models
from analytic import beta_binomial
from analytic.distributions import Beta
from conjucheck.case import Case
from conjucheck.claims.symbols import Mistake, Prior, Symbol, Symbols, Values, quantity
from conjucheck.families import awkward
from conjucheck.families.record import Family, Notation, rows_of
from conjucheck.families.worked import Worked


def a_N(a_0: Any, y: Any) -> Any:
    """The posterior Beta's first parameter (PRML 2.18)."""
    return a_0 + np.sum(y)


def b_N(b_0: Any, n: Any, y: Any) -> Any:
    """The posterior Beta's second parameter (PRML 2.18)."""
    return b_0 + np.sum(n - y)


def mean_N(a_N: Any, b_N: Any) -> Any:
    """The posterior mean of theta: the probability that the next trial succeeds (PRML 2.20)."""
    return a_N / (a_N + b_N)


def log_predictive(y_new: Any, n_new: Any, a_N: Any, b_N: Any) -> Any:
    """ln p(y_new | y), which is beta-binomial."""
    ratio = special.betaln(a_N + y_new, b_N + n_new - y_new) - special.betaln(a_N, b_N)
    return np.log(special.comb(n_new, y_new)) + ratio


def log_evidence(y: Any, n: Any, a_0: Any, b_0: Any, a_N: Any, b_N: Any) -> Any:
    """ln p(y), with the binomial coefficients."""
    return np.sum(np.log(special.comb(n, y))) + special.betaln(a_N, b_N) - special.betaln(a_0, b_0)


SYMBOLS = Symbols(
    Symbol("y", "The successes in each of N sets of trials", aliases=("k", "x")),
    Symbol("n", "The number of trials in each set", aliases=("trials",)),
    Symbol("N", "The number of sets"),
    Symbol("a_0", "The prior Beta's first parameter, for successes", aliases=("a", "alpha")),
    Symbol("b_0", "The prior Beta's second parameter, for failures", aliases=("b", "beta")),
    Symbol("n_new", "The number of new trials"),
    Symbol("y_new", "The successes in them"),
    Symbol("successes", "The sum of y", lambda y: y.sum(), aliases=("m",)),
    Symbol("failures", "The sum of n - y", lambda n, y: (n - y).sum(), aliases=("l",)),
    Symbol("_prior", value=lambda a_0, b_0: Beta(a=a_0, b=b_0)),
    Symbol("_after", value=lambda y, n, _prior: beta_binomial.posterior(y, n, prior=_prior)),
    quantity(a_N, lambda _after: _after.a, "alpha_N", "a_post"),
    quantity(b_N, lambda _after: _after.b, "beta_N", "b_post"),
    quantity(mean_N, lambda _after: _after.mean, "posterior_mean"),
    quantity(
        log_predictive,
        lambda y_new, n_new, _after: beta_binomial.log_evidence(y_new, n_new, prior=_after),
    ),
    quantity(
        log_evidence,
        lambda y, n, _prior: beta_binomial.log_evidence(y, n, prior=_prior),
        "log_marginal_likelihood",
    ),
)

MISTAKES = (
    Mistake("a_N", "the exponent a_N - 1 is taken for the parameter", lambda a_N: a_N - 1),
    Mistake("a_N", "successes and failures are exchanged", lambda n, y: n - y, misread="y"),
    Mistake("a_N", "the prior's a_0 is dropped", lambda successes: successes),
    Mistake("b_N", "the trials are counted in place of the failures", lambda b_0, n: b_0 + n.sum()),
    Mistake("b_N", "successes and failures are exchanged", lambda n, y: n - y, misread="y"),
    Mistake("b_N", "each set is taken for one trial", lambda n: np.ones_like(n), misread="n"),
    Mistake("mean_N", "the mode stands for the mean", lambda a_N, b_N: (a_N - 1) / (a_N + b_N - 2)),
    Mistake("mean_N", "the odds a_N / b_N stand for the mean", lambda a_N, b_N: a_N / b_N),
    Mistake(
        "log_predictive",
        "the posterior mean is plugged into a binomial",
        lambda y_new, n_new, mean_N: np.log(
            special.comb(n_new, y_new) * mean_N**y_new * (1 - mean_N) ** (n_new - y_new)
        ),
    ),
    Mistake(
        "log_evidence",
        "the binomial coefficients are missing",
        lambda a_0, b_0, a_N, b_N: special.betaln(a_N, b_N) - special.betaln(a_0, b_0),
    ),
    Mistake(
        "log_evidence",
        "the prior's constant B(a_0, b_0) is missing",
        lambda log_evidence, a_0, b_0: log_evidence + special.betaln(a_0, b_0),
    ),
)


def _problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for N in awkward.sample_sizes():
        # Every set has both outcomes, and an odd total keeps their sums apart.
        n = 2 * rng.integers(2, 7, N + 1) + (np.arange(N + 1) == 0)
        y = rng.integers(1, n)
        yield {
            "N": N,
            "y": y[:N],
            "n": n[:N],
            "y_new": y[N],
            "n_new": n[N],
            "a_0": awkward.positive(rng, 1.5, 3),
            "b_0": awkward.positive(rng, 3.5, 8),
        }


def _cases(v: Values) -> tuple[Case]:
    n_new, true = v["n_new"], v["_after"]
    claim = Beta(a=v["a_N"], b=v["b_N"])
    case = Case(
        model=pymc_models.beta_binomial.build(
            v["y"], v["n"], prior_a=v["a_0"], prior_b=v["b_0"], trials_new=n_new
        ),
        posterior={"theta": claim},
        predictive={"y_new": beta_binomial.predictive(claim, trials=n_new)},
        updated={
            "y_new": {"theta": lambda y_new: Beta(a=true.a + y_new, b=true.b + n_new - y_new)}
        },
        log_evidence=float(v["log_evidence"]),
    )
    return (case,)


_WORKED = Worked(
    SYMBOLS, _cases, {"y": [3, 7, 4, 2], "n": [10, 12, 9, 8], "a_0": 2.5, "b_0": 4.0, "n_new": 10}
)

FAMILY = Family(
    name="beta-binomial",
    title="A probability of success under a Beta prior",
    examples=(
        _WORKED.example(
            "beta-binomial",
            "A probability of success",
            "16 successes in 39 trials, in four sets, under Beta(2.5, 4); then 10 new trials.",
        ),
    ),
    symbols=SYMBOLS,
    problems=_problems,
    cases=_cases,
    mistakes=MISTAKES,
    rows=rows_of("N", "y", "n"),
    carry={"a_0": "a_N", "b_0": "b_N"},
    equations=(
        r"p(\theta) = \mathrm{Beta}(\theta \mid a_0, b_0)",
        r"p(y_i \mid \theta) = \binom{n_i}{y_i} \theta^{y_i} (1 - \theta)^{n_i - y_i}",
        r"a_N = a_0 + \sum_i y_i",
        r"b_N = b_0 + \sum_i (n_i - y_i)",
        r"p(y_* \mid y) = \binom{n_*}{y_*} \frac{B(a_N + y_*, b_N + n_* - y_*)}{B(a_N, b_N)}",
        r"p(y) = \frac{B(a_N, b_N)}{B(a_0, b_0)} \prod_i \binom{n_i}{y_i}",
    ),
    notation=(
        Notation("a_0", "a", "a", scipy="`a`", pymc="`alpha`"),
        Notation("b_0", "b", "b", scipy="`b`", pymc="`beta`"),
        Notation("n", "N", "N", scipy="`n`", pymc="`n`"),
        Notation("successes", "m", "N₁"),
        Notation("failures", "l", "N₀"),
    ),
    model_faults=(
        _WORKED.fault(
            "the Beta's parameters are exchanged", "a = 20 in place of 18.5", a_0=4.0, b_0=2.5
        ),
    ),
)
