"""The mean of a Gaussian of known variance (PRML 2.3.6)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import pymc_models
from analytic import normal_mean
from analytic.distributions import Normal
from conjucheck.case import Case
from conjucheck.claims.symbols import Mistake, Prior, Symbol, Symbols, Values, quantity
from conjucheck.families import awkward
from conjucheck.families.record import Family, Notation, rows_of
from conjucheck.families.worked import Worked


def sigma2_N(sigma2_0: Any, sigma2: Any, N: Any) -> Any:
    """The posterior variance of mu (PRML 2.142)."""
    return 1 / (1 / sigma2_0 + N / sigma2)


def mu_N(sigma2_N: Any, mu_0: Any, sigma2_0: Any, y: Any, sigma2: Any) -> Any:
    """The posterior mean of mu (PRML 2.141)."""
    return sigma2_N * (mu_0 / sigma2_0 + np.sum(y) / sigma2)


def var_new(sigma2: Any, sigma2_N: Any) -> Any:
    """The variance of the next value."""
    return sigma2 + sigma2_N


def log_evidence(y: Any, N: Any, mu_0: Any, sigma2_0: Any, sigma2: Any) -> Any:
    """ln p(y)."""
    spread = sigma2 + N * sigma2_0
    squares = np.sum((y - np.mean(y)) ** 2) / sigma2 + N * (np.mean(y) - mu_0) ** 2 / spread
    return -(N * np.log(2 * np.pi * sigma2) + np.log(spread / sigma2) + squares) / 2


SYMBOLS = Symbols(
    Symbol("y", "The N values", aliases=("x",)),
    Symbol("N", "The number of values", aliases=("n",)),
    Symbol("mu_0", "The prior mean of mu", aliases=("m_0",)),
    Symbol("sigma2_0", "The prior variance of mu", aliases=("var_0", "prior_variance")),
    Symbol("sigma2", "The known variance of each value", aliases=("var", "noise_variance")),
    Symbol("y_new", "The next value"),
    Symbol("y_bar", "The mean of y", lambda y: y.mean(), aliases=("x_bar", "mu_ML")),
    Symbol(
        "_given",
        value=lambda mu_0, sigma2_0, sigma2: {
            "prior": Normal(mean=mu_0, variance=sigma2_0),
            "noise_variance": sigma2,
        },
    ),
    Symbol("_after", value=lambda y, _given: normal_mean.posterior(y, **_given)),
    quantity(sigma2_N, lambda _after: _after.variance, "var_N", "posterior_variance"),
    quantity(mu_N, lambda _after: _after.mean, "m_N", "posterior_mean"),
    quantity(
        var_new,
        lambda _after, sigma2: normal_mean.predictive(_after, noise_variance=sigma2).variance,
        "predictive_variance",
    ),
    quantity(
        log_evidence,
        lambda y, _given: normal_mean.log_evidence(y, **_given),
        "log_marginal_likelihood",
    ),
)

MISTAKES = (
    Mistake("sigma2_N", "the precision is returned as the variance", lambda sigma2_N: 1 / sigma2_N),
    Mistake("sigma2_N", "N is missing, as for a single value", lambda: 1, misread="N"),
    Mistake("sigma2_N", "sigma2 is taken for an sd", lambda sigma2: sigma2**2, "sigma2"),
    Mistake("sigma2_N", "sigma2 is taken for a precision", lambda sigma2: 1 / sigma2, "sigma2"),
    Mistake(
        "sigma2_N", "sigma2_0 is taken for a precision", lambda sigma2_0: 1 / sigma2_0, "sigma2_0"
    ),
    Mistake("mu_N", "the prior term mu_0 / sigma2_0 is dropped", lambda: 0.0, misread="mu_0"),
    Mistake("mu_N", "the mean of y stands for its sum", lambda y, N: y / N, misread="y"),
    Mistake(
        "mu_N",
        "the weights of the prior and the data are exchanged",
        lambda mu_0, y_bar, mu_N: mu_0 + y_bar - mu_N,
    ),
    Mistake("var_new", "the noise sigma2 is missing", lambda sigma2_N: sigma2_N),
    Mistake("var_new", "the uncertainty in mu is left out", lambda sigma2: sigma2),
    Mistake(
        "log_evidence",
        "the constant N / 2 ln(2 pi) is missing",
        lambda log_evidence, N: log_evidence + N / 2 * np.log(2 * np.pi),
    ),
    Mistake(
        "log_evidence",
        "the values are taken as independent, though they share mu",
        lambda y, mu_0, sigma2_0, sigma2: (
            -np.sum(np.log(2 * np.pi * (sigma2 + sigma2_0)) + (y - mu_0) ** 2 / (sigma2 + sigma2_0))
            / 2
        ),
    ),
)


def _problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for N in awkward.sample_sizes():
        yield awkward.sample(rng, awkward.vector(rng, 1)[0], N) | {
            "sigma2_0": awkward.positive(rng, 0.15, 1),
            "sigma2": awkward.positive(rng, 1, 6),
        }


def _cases(v: Values) -> tuple[Case]:
    case = Case(
        model=pymc_models.normal_mean.build(
            v["y"], prior_mean=v["mu_0"], prior_variance=v["sigma2_0"], noise_variance=v["sigma2"]
        ),
        posterior={"mu": Normal(mean=v["mu_N"], variance=v["sigma2_N"])},
        predictive={"y_new": Normal(mean=v["mu_N"], variance=v["var_new"])},
        log_evidence=float(v["log_evidence"]),
        symbols={"mu": ("mu_N", "sigma2_N"), "y_new": ("mean_new", "var_new")},
    )
    return (case,)


_WORKED = Worked(
    SYMBOLS, _cases, {"y": [2.9, 0.4, 3.8, 1.7, 2.6], "mu_0": -0.5, "sigma2_0": 0.6, "sigma2": 2.5}
)

FAMILY = Family(
    name="normal-mean",
    title="The mean of a Gaussian of known variance",
    examples=(
        _WORKED.example(
            "normal-mean",
            "A Gaussian's mean",
            "Five values of variance 2.5, under a prior of mean -0.5 and variance 0.6.",
        ),
    ),
    symbols=SYMBOLS,
    problems=_problems,
    cases=_cases,
    mistakes=MISTAKES,
    rows=rows_of("N", "y"),
    carry={"mu_0": "mu_N", "sigma2_0": "sigma2_N"},
    equations=(
        r"p(\mu) = \mathcal{N}(\mu \mid \mu_0, \sigma_0^2)",
        r"p(y_n \mid \mu) = \mathcal{N}(y_n \mid \mu, \sigma^2)",
        r"\frac{1}{\sigma_N^2} = \frac{1}{\sigma_0^2} + \frac{N}{\sigma^2}",
        r"\mu_N = \sigma_N^2 \left(\frac{\mu_0}{\sigma_0^2} + \frac{\sum_n y_n}{\sigma^2}\right)",
        r"p(y_* \mid y) = \mathcal{N}(y_* \mid \mu_N, \sigma^2 + \sigma_N^2)",
        r"p(y) = \mathcal{N}(y \mid \mu_0 \mathbf{1}, \sigma^2 I + \sigma_0^2 \mathbf{11}^T)",
    ),
    notation=(
        Notation("y", "x", pymc="`observed`"),
        Notation("y_bar", "μ_ML"),
        Notation("mu_0", "μ₀", scipy="`loc`", pymc="`mu`"),
        Notation("sigma2_0", "σ₀²", scipy="`scale**2`", pymc="`sigma**2`, or `1 / tau`"),
        Notation("sigma2", "σ²", scipy="`scale**2`", pymc="`sigma**2`, or `1 / tau`"),
    ),
    model_faults=(
        _WORKED.fault(
            "the variance is passed as sigma", "a variance was passed as sigma", sigma2=2.5**2
        ),
    ),
)
