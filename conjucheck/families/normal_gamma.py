"""The mean and the precision of a Gaussian (PRML 2.3.6)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special

import pymc_models
from analytic import normal_gamma
from analytic.distributions import Gamma, Normal
from analytic.normal_gamma import UnivariateNormalGamma
from analytic.student_t import StudentTMargins
from conjucheck.case import Case
from conjucheck.claims.symbols import Mistake, Prior, Symbol, Symbols, Values, quantity
from conjucheck.families import awkward, gamma_prior, mean_prior
from conjucheck.families.record import Family, Notation, rows_of
from conjucheck.families.worked import Worked


def a_N(a_0: Any, N: Any) -> Any:
    """The shape of the posterior Gamma of the precision tau."""
    return a_0 + N / 2


def b_N(b_0: Any, y: Any, y_bar: Any, N: Any, mu_0: Any, kappa_0: Any) -> Any:
    """The rate of the posterior Gamma of the precision tau."""
    shift = kappa_0 * N / (kappa_0 + N) * (y_bar - mu_0) ** 2
    return b_0 + (np.sum((y - y_bar) ** 2) + shift) / 2


def dof(a_N: Any) -> Any:
    """The degrees of freedom of the Student-t of mu, and of the next value."""
    return 2 * a_N


def scale_mu(a_N: Any, b_N: Any, kappa_N: Any) -> Any:
    """The scale of the Student-t of mu. It is not squared."""
    return np.sqrt(b_N / (a_N * kappa_N))


def scale_new(a_N: Any, b_N: Any, kappa_N: Any) -> Any:
    """The scale of the Student-t of the next value. It is not squared."""
    return np.sqrt(b_N / a_N * (1 + 1 / kappa_N))


def log_evidence(N: Any, kappa_0: Any, a_0: Any, b_0: Any, kappa_N: Any, a_N: Any, b_N: Any) -> Any:
    """ln p(y)."""
    constants = np.log(kappa_0 / kappa_N) / 2 - N / 2 * np.log(2 * np.pi)
    rates = a_0 * np.log(b_0) - a_N * np.log(b_N)
    return constants + rates + special.gammaln(a_N) - special.gammaln(a_0)


def _joint(mu_0: Any, kappa_0: Any, a_0: Any, b_0: Any) -> UnivariateNormalGamma:
    return UnivariateNormalGamma(mean=mu_0, pseudo_count=kappa_0, shape=a_0, rate=b_0)


SYMBOLS = Symbols(
    Symbol("y", "The N values", aliases=("x",)),
    *mean_prior.SYMBOLS,
    *gamma_prior.SYMBOLS,
    Symbol("_prior", value=_joint),
    Symbol("_after", value=lambda y, _prior: normal_gamma.posterior(y, prior=_prior)),
    quantity(a_N, lambda _after: _after.shape, "alpha_N", "shape_N"),
    quantity(b_N, lambda _after: _after.rate, "beta_N", "rate_N"),
    quantity(dof, lambda _after: _after.mean_marginal.dof, "nu", "nu_N", "df"),
    quantity(scale_mu, lambda _after: _after.mean_marginal.scale.item()),
    quantity(
        scale_new, lambda _after: normal_gamma.predictive(_after).scale.item(), "predictive_scale"
    ),
    quantity(
        log_evidence,
        lambda y, _prior: normal_gamma.log_evidence(y, prior=_prior),
        "log_marginal_likelihood",
    ),
)

MISTAKES = (
    *mean_prior.MISTAKES,
    *gamma_prior.MISTAKES,
    Mistake("a_N", "a_0 + N stands for a_0 + N / 2", lambda a_0, N: a_0 + N),
    Mistake("a_N", "it has the extra 1 / 2 of tau's conditional on mu", lambda a_N: a_N + 1 / 2),
    Mistake("b_N", "the term in y_bar - mu_0 is dropped", lambda y_bar: y_bar, misread="mu_0"),
    Mistake("b_N", "the squares are not halved", lambda b_0, b_N: 2 * b_N - b_0),
    Mistake(
        "b_N",
        "N times the unbiased variance stands for the sum of squares",
        lambda b_N, y: b_N + np.var(y, ddof=1) / 2,
    ),
    Mistake("dof", "a_N stands for 2 a_N", lambda a_N: a_N),
    Mistake("scale_mu", "the squared scale stands for the scale", lambda scale_mu: scale_mu**2),
    Mistake("scale_new", "the squared scale stands for the scale", lambda scale_new: scale_new**2),
    Mistake("scale_new", "the noise is missing", lambda scale_mu: scale_mu),
    Mistake("scale_new", "the uncertainty in mu is left out", lambda a_N, b_N: np.sqrt(b_N / a_N)),
    Mistake(
        "log_evidence",
        "the constant N / 2 ln(2 pi) is missing",
        lambda log_evidence, N: log_evidence + N / 2 * np.log(2 * np.pi),
    ),
)


def _problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for N in awkward.sample_sizes():
        points = awkward.sample(rng, awkward.vector(rng, 1)[0], N)
        yield points | {"kappa_0": awkward.positive(rng, 0.2, 5)} | awkward.gamma_prior(rng)


def _cases(v: Values) -> tuple[Case]:
    claim = _joint(v["mu_N"], v["kappa_N"], v["a_N"], v["b_N"])
    m, kappa, a, b = map(v.true, ("mu_N", "kappa_N", "a_N", "b_N"))

    def student(scale: str) -> StudentTMargins:
        return StudentTMargins(mean=v["mu_N"], scale=v[scale], dof=float(v["dof"]))

    def tau_given(count: float, x: Any) -> Gamma:
        """After a value x that is N(mu_N, 1 / (count tau)): mu itself, or the next point."""
        return Gamma(shape=a + 1 / 2, rate=b + count * (x - m) ** 2 / 2)

    case = Case(
        model=pymc_models.normal_gamma.build(
            v["y"],
            prior_mean=v["mu_0"],
            prior_pseudo_count=v["kappa_0"],
            prior_shape=v["a_0"],
            prior_rate=v["b_0"],
        ),
        posterior={"tau": claim.precision_marginal, "mu": lambda tau: claim.mean_given(tau)},
        marginals={"mu": student("scale_mu")},
        conditionals={"tau": lambda mu: tau_given(kappa, mu)},
        predictive={"y_new": student("scale_new")},
        updated={
            "y_new": {
                "tau": lambda y_new: tau_given(kappa / (kappa + 1), y_new),
                "mu": lambda y_new, tau: Normal(
                    mean=(kappa * m + y_new) / (kappa + 1), variance=1 / ((kappa + 1) * tau)
                ),
            }
        },
        log_evidence=float(v["log_evidence"]),
    )
    return (case,)


_WORKED = Worked(
    SYMBOLS,
    _cases,
    {
        "y": [2.9, 0.4, 3.8, 1.7, 2.6, 4.4, 1.1, 3.2],
        "mu_0": -0.5,
        "kappa_0": 2.0,
        "a_0": 2.5,
        "b_0": 4.0,
    },
)

FAMILY = Family(
    name="normal-gamma",
    title="The mean and the precision of a Gaussian",
    examples=(
        _WORKED.example(
            "normal-gamma",
            "A Gaussian's mean and precision",
            "Eight values, under a prior that is worth two points and lies well below them.",
        ),
    ),
    symbols=SYMBOLS,
    problems=_problems,
    cases=_cases,
    mistakes=MISTAKES,
    rows=rows_of("N", "y"),
    carry={"mu_0": "mu_N", "kappa_0": "kappa_N", "a_0": "a_N", "b_0": "b_N"},
    equations=(
        r"p(\mu, \tau) = \mathcal{N}(\mu \mid \mu_0, (\kappa_0 \tau)^{-1})"
        r" \mathrm{Gam}(\tau \mid a_0, b_0)",
        r"p(y_n \mid \mu, \tau) = \mathcal{N}(y_n \mid \mu, \tau^{-1})",
        r"\kappa_N = \kappa_0 + N",
        r"\mu_N = (\kappa_0 \mu_0 + N \bar{y}) / \kappa_N",
        r"a_N = a_0 + N / 2",
        r"b_N = b_0 + \frac{1}{2} \sum_n (y_n - \bar{y})^2"
        r" + \frac{\kappa_0 N}{2 \kappa_N} (\bar{y} - \mu_0)^2",
        r"p(y_* \mid y) = \mathrm{St}\left(y_* \mid \mu_N,"
        r" \frac{a_N \kappa_N}{b_N (\kappa_N + 1)}, 2 a_N\right)",
        r"p(y) = (2 \pi)^{-N/2} \frac{\Gamma(a_N)}{\Gamma(a_0)} \frac{b_0^{a_0}}{b_N^{a_N}}"
        r" \sqrt{\kappa_0 / \kappa_N}",
    ),
    notation=(
        Notation("mu_0", "μ₀", "m₀"),
        Notation("kappa_0", "β", "κ₀"),
        *gamma_prior.NOTATION,
        Notation("dof", "ν", "ν", scipy="`df`", pymc="`nu`"),
        Notation("scale_new", "1 / √λ", "σ", scipy="`scale`", pymc="`sigma`"),
    ),
    model_faults=(_WORKED.rate_as_scale(),),
)
