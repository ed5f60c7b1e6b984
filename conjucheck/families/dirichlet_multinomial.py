"""The probabilities of categories under a Dirichlet prior (PRML 2.2.1)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special

import pymc_models
from analytic import dirichlet_multinomial
from analytic.distributions import Dirichlet
from conjucheck.case import Case
from conjucheck.claims.symbols import Mistake, Prior, Symbol, Symbols, Values, quantity
from conjucheck.families import awkward
from conjucheck.families.record import Family, Notation, rows_of
from conjucheck.families.worked import Worked


def alpha_N(alpha_0: Any, y: Any) -> Any:
    """The posterior Dirichlet's K concentrations (PRML 2.41)."""
    return alpha_0 + np.sum(y, axis=0)


def mean_N(alpha_N: Any) -> Any:
    """The posterior mean of theta: the probability of each category at the next trial."""
    return alpha_N / np.sum(alpha_N)


def log_predictive(y_new: Any, n_new: Any, alpha_N: Any) -> Any:
    """ln p(y_new | y), which is Dirichlet-multinomial."""
    ways = special.gammaln(n_new + 1) - np.sum(special.gammaln(y_new + 1))
    each = np.sum(special.gammaln(alpha_N + y_new) - special.gammaln(alpha_N))
    return ways + each + special.gammaln(np.sum(alpha_N)) - special.gammaln(np.sum(alpha_N) + n_new)


def log_evidence(y: Any, n: Any, alpha_0: Any, alpha_N: Any) -> Any:
    """ln p(y), with the multinomial coefficients."""
    ways = np.sum(special.gammaln(n + 1)) - np.sum(special.gammaln(y + 1))
    each = np.sum(special.gammaln(alpha_N) - special.gammaln(alpha_0))
    return ways + each + special.gammaln(np.sum(alpha_0)) - special.gammaln(np.sum(alpha_N))


SYMBOLS = Symbols(
    Symbol("y", "The N x K counts, one row for each set of trials", aliases=("x", "counts")),
    Symbol("N", "The number of sets"),
    Symbol("K", "The number of categories"),
    Symbol("alpha_0", "The prior Dirichlet's K concentrations", aliases=("alpha", "a_0")),
    Symbol("y_new", "The K counts in one more set"),
    Symbol("n_new", "The number of trials in that set", lambda y_new: int(y_new.sum())),
    Symbol("n", "The number of trials in each set", lambda y: y.sum(axis=1), aliases=("trials",)),
    Symbol("m", "The total count of each category", lambda y: y.sum(axis=0)),
    Symbol("_prior", value=lambda alpha_0: Dirichlet(concentration=alpha_0)),
    Symbol("_after", value=lambda y, _prior: dirichlet_multinomial.posterior(y, prior=_prior)),
    quantity(alpha_N, lambda _after: _after.concentration, "a_N", "alpha_post"),
    quantity(mean_N, lambda _after: _after.mean, "posterior_mean"),
    quantity(
        log_predictive,
        lambda y_new, _after: dirichlet_multinomial.log_evidence(y_new, prior=_after),
    ),
    quantity(
        log_evidence,
        lambda y, _prior: dirichlet_multinomial.log_evidence(y, prior=_prior),
        "log_marginal_likelihood",
    ),
)


def _log_beta(alpha: Any) -> Any:
    return special.gammaln(alpha).sum() - special.gammaln(alpha.sum())


MISTAKES = (
    Mistake(
        "alpha_N",
        "the exponents alpha_N - 1 are taken for the parameters",
        lambda alpha_N: alpha_N - 1,
    ),
    Mistake("alpha_N", "the prior's alpha_0 is dropped", lambda m: m),
    Mistake("alpha_N", "proportions stand for counts", lambda alpha_0, m: alpha_0 + m / m.sum()),
    Mistake("alpha_N", "every category gets the grand total", lambda alpha_0, m: alpha_0 + m.sum()),
    Mistake(
        "mean_N",
        "the mode stands for the mean",
        lambda alpha_N: (alpha_N - 1) / (alpha_N - 1).sum(),
    ),
    Mistake(
        "mean_N", "the prior is missing from the denominator", lambda alpha_N, m: alpha_N / m.sum()
    ),
    Mistake(
        "log_predictive",
        "the multinomial coefficient is missing",
        lambda alpha_N, y_new: _log_beta(alpha_N + y_new) - _log_beta(alpha_N),
    ),
    Mistake(
        "log_evidence",
        "the multinomial coefficients are missing",
        lambda alpha_0, alpha_N: _log_beta(alpha_N) - _log_beta(alpha_0),
    ),
    Mistake(
        "log_evidence",
        "the prior's constant B(alpha_0) is missing",
        lambda log_evidence, alpha_0: log_evidence + _log_beta(alpha_0),
    ),
)


def _problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for N, K in awkward.shapes((2, 3), (3, 3), (3, 4), (5, 2), (12, 6)):
        y = 1 + rng.poisson(rng.uniform(0.5, 5, K), (N + 1, K))
        alpha_0 = np.array([awkward.positive(rng, 0.3, 6) for _ in range(K)])
        yield {"N": N, "K": K, "y": y[:N], "y_new": y[N], "alpha_0": alpha_0}


def _cases(v: Values) -> tuple[Case]:
    claim, true, n_new = Dirichlet(concentration=v["alpha_N"]), v["_after"], v["n_new"]
    twin = pymc_models.dirichlet_multinomial
    case = Case(
        model=twin.build(v["y"], prior_concentration=v["alpha_0"], trials_new=n_new),
        posterior={"theta": claim},
        predictive={"y_new": dirichlet_multinomial.predictive(claim, trials=n_new)},
        updated={
            "y_new": {"theta": lambda y_new: dirichlet_multinomial.posterior(y_new, prior=true)}
        },
        log_evidence=float(v["log_evidence"]),
    )
    return (case,)


_WORKED = Worked(
    SYMBOLS,
    _cases,
    {"y": [[5, 1, 3], [7, 0, 4], [2, 2, 4]], "alpha_0": [2.0, 0.5, 3.5], "n_new": 12},
)

FAMILY = Family(
    name="dirichlet-multinomial",
    title="The probabilities of categories under a Dirichlet prior",
    examples=(
        _WORKED.example(
            "dirichlet-multinomial",
            "The probabilities of three categories",
            "Counts of 14, 3 and 11, in three sets, under Dir(2, 0.5, 3.5); then 12 new trials.",
        ),
    ),
    symbols=SYMBOLS,
    problems=_problems,
    cases=_cases,
    mistakes=MISTAKES,
    rows=rows_of("N", "y"),
    carry={"alpha_0": "alpha_N"},
    equations=(
        r"p(\theta) = \mathrm{Dir}(\theta \mid \alpha_0)",
        r"p(y_i \mid \theta) = n_i! \prod_k \theta_k^{y_{ik}} / y_{ik}!",
        r"\alpha_N = \alpha_0 + \sum_i y_i",
        r"B(\alpha) = \prod_k \Gamma(\alpha_k) / \Gamma(\sum_k \alpha_k)",
        r"p(y_* \mid y) = \frac{n_*!}{\prod_k y_{*k}!} \frac{B(\alpha_N + y_*)}{B(\alpha_N)}",
        r"p(y) = \frac{B(\alpha_N)}{B(\alpha_0)} \prod_i \frac{n_i!}{\prod_k y_{ik}!}",
    ),
    notation=(
        Notation("alpha_0", "α (its α₀ is their sum)", "α", scipy="`alpha`", pymc="`a`"),
        Notation("m", "m", "N₁, …, N_K"),
        Notation("n", "N", "N", scipy="`n`", pymc="`n`"),
    ),
)
