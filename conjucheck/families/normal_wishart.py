"""The mean and the precision matrix of a Gaussian (PRML 2.3.6)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special

import pymc_models
from analytic import Gaussian, Wishart, normal_wishart
from analytic.normal_wishart import NormalWishart
from analytic.student_t import StudentT
from conjucheck.case import Case
from conjucheck.claims.symbols import Mistake, Prior, Symbol, Symbols, Values, quantity
from conjucheck.families import awkward, mean_prior
from conjucheck.families.record import Family, Notation, rows_of
from conjucheck.families.worked import Worked


def nu_N(nu_0: Any, N: Any) -> Any:
    """The posterior Wishart's degrees of freedom."""
    return nu_0 + N


def W_N_inv(W_0: Any, y: Any, y_bar: Any, N: Any, mu_0: Any, kappa_0: Any) -> Any:
    """The inverse of the posterior Wishart's scale matrix."""
    shift = kappa_0 * N / (kappa_0 + N) * np.outer(y_bar - mu_0, y_bar - mu_0)
    return np.linalg.inv(W_0) + (y - y_bar).T @ (y - y_bar) + shift


def W_N(W_N_inv: Any) -> Any:
    """The posterior Wishart's scale matrix: the precision Lambda has mean nu_N W_N."""
    return np.linalg.inv(W_N_inv)


def dof(nu_N: Any, D: Any) -> Any:
    """The degrees of freedom of the Student-t of the next point."""
    return nu_N - D + 1


def scale_new(W_N_inv: Any, kappa_N: Any, dof: Any) -> Any:
    """The scale matrix of that Student-t, which tends to its covariance."""
    return (1 + 1 / kappa_N) * W_N_inv / dof


def log_evidence(
    N: Any, D: Any, kappa_0: Any, nu_0: Any, W_0: Any, kappa_N: Any, nu_N: Any, W_N: Any
) -> Any:
    """ln p(y)."""
    gammas = special.multigammaln(nu_N / 2, D) - special.multigammaln(nu_0 / 2, D)
    scales = nu_N * np.linalg.slogdet(W_N)[1] - nu_0 * np.linalg.slogdet(W_0)[1]
    return gammas + (scales + D * np.log(kappa_0 / kappa_N) - N * D * np.log(np.pi)) / 2


def _joint(mu_0: Any, kappa_0: Any, nu_0: Any, W_0: Any) -> NormalWishart:
    return NormalWishart(mean=mu_0, pseudo_count=kappa_0, dof=nu_0, scale_matrix=W_0)


SYMBOLS = Symbols(
    Symbol("y", "The N x D points, one in each row", aliases=("x", "X", "Y")),
    Symbol("D", "The number of dimensions", aliases=("d", "p")),
    *mean_prior.SYMBOLS,
    Symbol("nu_0", "The prior Wishart's degrees of freedom", aliases=("df_0",)),
    Symbol("W_0", "Its scale matrix: the precision Lambda has prior mean nu_0 W_0"),
    Symbol(
        "W_0_inv",
        "The inverse of W_0",
        lambda _prior: _prior.inverse_scale_matrix,
        aliases=("S_0", "Psi_0"),
    ),
    Symbol("_prior", value=_joint),
    Symbol("_after", value=lambda y, _prior: normal_wishart.posterior(y, prior=_prior)),
    Symbol("_next", value=lambda _after: normal_wishart.predictive(_after)),
    quantity(nu_N, lambda _after: _after.dof, "df_N"),
    quantity(W_N_inv, lambda _after: _after.inverse_scale_matrix, "S_N", "Psi_N"),
    quantity(W_N, lambda _after: _after.scale_matrix),
    quantity(dof, lambda _next: _next.dof, "df"),
    quantity(scale_new, lambda _next: _next.core.covariance, "predictive_scale"),
    quantity(
        log_evidence,
        lambda y, _prior: normal_wishart.log_evidence(y, prior=_prior),
        "log_marginal_likelihood",
    ),
)

MISTAKES = (
    *mean_prior.MISTAKES,
    Mistake("nu_N", "N / 2 is added, as to a Gamma's shape", lambda N: N / 2, misread="N"),
    Mistake("nu_N", "it has the extra 1 of Lambda's conditional on mu", lambda nu_N: nu_N + 1),
    Mistake("W_N_inv", "W_0 stands for its inverse", lambda W_0_inv: W_0_inv, misread="W_0"),
    Mistake("W_N_inv", "the term in y_bar - mu_0 is dropped", lambda y_bar: y_bar, "mu_0"),
    Mistake(
        "W_N_inv",
        "the sample covariance stands for the sum of squares",
        lambda W_N_inv, y, N: W_N_inv - (N - 1) * np.cov(y.T, ddof=0),
    ),
    Mistake(
        "W_N_inv",
        "an inner product stands for the outer product of y_bar - mu_0",
        lambda W_N_inv, y_bar, mu_0, kappa_0, N, kappa_N: (
            W_N_inv + kappa_0 * N / kappa_N * ((d := y_bar - mu_0) @ d - np.outer(d, d))
        ),
    ),
    Mistake("W_N", "the inverse is returned as the scale matrix", lambda W_N_inv: W_N_inv),
    Mistake("dof", "nu_N stands for nu_N - D + 1", lambda nu_N: nu_N),
    Mistake("dof", "nu_N - D - 1 stands for nu_N - D + 1", lambda dof: dof - 2),
    Mistake("scale_new", "W_N stands for its inverse", lambda W_N: W_N, misread="W_N_inv"),
    Mistake("scale_new", "the uncertainty in mu is left out", lambda W_N_inv, dof: W_N_inv / dof),
    Mistake(
        "log_evidence",
        "2 pi stands for pi",
        lambda log_evidence, N, D: log_evidence - N * D / 2 * np.log(2),
    ),
    Mistake(
        "log_evidence",
        "the Gamma function stands for the multivariate one",
        lambda log_evidence, nu_0, nu_N, D: (
            log_evidence
            + sum(
                special.gammaln(np.array([nu_0 - j, nu_N - j]) / 2) @ [1, -1] for j in range(1, D)
            )
        ),
    ),
)


def _problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for N, D in awkward.shapes((3, 2), (2, 3), (3, 3), (6, 2), (12, 4)):
        yield awkward.sample(rng, awkward.vector(rng, D), N) | {
            "D": D,
            "kappa_0": awkward.positive(rng, 0.2, 5),
            "nu_0": D + awkward.positive(rng, 1.5, 6),
            "W_0": awkward.covariance(rng, D),
        }


def _cases(v: Values) -> tuple[Case]:
    # A user may claim the scale matrix in either form; the one further from the truth is tested.
    inverted = Gaussian.from_precision(mean=v["mu_N"], precision=v["W_N_inv"]).covariance
    W = max(v["W_N"], inverted, key=lambda form: np.abs(form - v.true("W_N")).max())
    claim = _joint(v["mu_N"], v["kappa_N"], v["nu_N"], W)
    core = Gaussian(mean=v["mu_N"], covariance=v["scale_new"])
    m, kappa, nu, W_inv = map(v.true, ("mu_N", "kappa_N", "nu_N", "W_N_inv"))

    def Lambda_after(y_new: Any) -> Wishart:
        grown = W_inv + kappa / (kappa + 1) * np.outer(y_new - m, y_new - m)
        return Wishart(dof=nu + 1, scale_matrix=np.linalg.inv(grown))

    def mu_after(y_new: Any, Lambda: Any) -> Gaussian:
        mean = (kappa * m + y_new) / (kappa + 1)
        return Gaussian.from_precision(mean=mean, precision=(kappa + 1) * Lambda)

    case = Case(
        model=pymc_models.normal_wishart.build(
            v["y"],
            prior_mean=v["mu_0"],
            prior_pseudo_count=v["kappa_0"],
            prior_dof=v["nu_0"],
            prior_scale_matrix=v["W_0"],
        ),
        posterior={
            "Lambda": claim.precision_marginal,
            "mu": lambda Lambda: claim.mean_given(Lambda),
        },
        predictive={"y_new": StudentT(core=core, dof=v["dof"])},
        updated={"y_new": {"Lambda": Lambda_after, "mu": mu_after}},
        log_evidence=float(v["log_evidence"]),
    )
    return (case,)


_WORKED = Worked(
    SYMBOLS,
    _cases,
    {
        "y": np.transpose(
            [
                [2.9, 0.4, 3.8, 1.7, 2.6, 4.4, 1.1, 3.2, 2.0, 3.5],
                [-0.3, -1.9, 0.9, -0.2, -1.1, 0.6, -2.2, 0.8, -1.4, -0.5],
            ]
        ),
        "mu_0": [0.5, 1.0],
        "kappa_0": 2.0,
        "nu_0": 4.5,
        "W_0": [[0.4, -0.1], [-0.1, 0.25]],
    },
)

FAMILY = Family(
    name="normal-wishart",
    title="The mean and the precision matrix of a Gaussian",
    examples=(
        _WORKED.example(
            "normal-wishart",
            "A Gaussian's mean and precision matrix",
            "Ten correlated points in the plane, under a prior with 4.5 degrees of freedom.",
        ),
    ),
    symbols=SYMBOLS,
    problems=_problems,
    cases=_cases,
    mistakes=MISTAKES,
    rows=rows_of("N", "y"),
    carry={"mu_0": "mu_N", "kappa_0": "kappa_N", "nu_0": "nu_N", "W_0": "W_N"},
    equations=(
        r"p(\mu, \Lambda) = \mathcal{N}(\mu \mid \mu_0, (\kappa_0 \Lambda)^{-1})"
        r" \mathcal{W}(\Lambda \mid W_0, \nu_0)",
        r"p(y_n \mid \mu, \Lambda) = \mathcal{N}(y_n \mid \mu, \Lambda^{-1})",
        r"\kappa_N = \kappa_0 + N",
        r"\mu_N = (\kappa_0 \mu_0 + N \bar{y}) / \kappa_N",
        r"\nu_N = \nu_0 + N",
        r"W_N^{-1} = W_0^{-1} + \sum_n (y_n - \bar{y})(y_n - \bar{y})^T"
        r" + \frac{\kappa_0 N}{\kappa_N} (\bar{y} - \mu_0)(\bar{y} - \mu_0)^T",
        r"p(y_* \mid y) = \mathrm{St}\left(y_* \mid \mu_N,"
        r" \frac{\kappa_N (\nu_N - D + 1)}{\kappa_N + 1} W_N, \nu_N - D + 1\right)",
        r"p(y) = \pi^{-N D / 2} \frac{\Gamma_D(\nu_N / 2)}{\Gamma_D(\nu_0 / 2)}"
        r" \frac{|W_N|^{\nu_N / 2}}{|W_0|^{\nu_0 / 2}} (\kappa_0 / \kappa_N)^{D / 2}",
    ),
    notation=(
        Notation("mu_0", "μ₀, or m₀", "m₀"),
        Notation("kappa_0", "β, or β₀", "κ₀"),
        Notation("nu_0", "ν, or ν₀", "ν₀", scipy="`df`", pymc="`nu`"),
        Notation("W_0", "W, or W₀", "S₀⁻¹", scipy="`wishart`'s `scale`", pymc="`V`"),
        Notation("W_0_inv", "W₀⁻¹", "S₀", scipy="`invwishart`'s `scale`"),
        Notation("scale_new", "Λ⁻¹", "Σ", scipy="`shape`", pymc="`scale`"),
    ),
)
