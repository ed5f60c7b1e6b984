"""Bayes' theorem for Gaussian variables (PRML 2.3.3)."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pymc_models
from analytic import Gaussian, linear_gaussian
from conjucheck.case import Case
from conjucheck.claims.symbols import Mistake, Prior, Symbol, Symbols, Values, quantity
from conjucheck.families import awkward
from conjucheck.families.record import Example, Family, rows_of


def Sigma(Lambda: Any, A: Any, L: Any) -> Any:
    """The covariance of p(x | y) (PRML 2.117)."""
    return np.linalg.inv(Lambda + A.T @ L @ A)


def mean_x(Sigma: Any, A: Any, L: Any, y: Any, b: Any, Lambda: Any, mu: Any) -> Any:
    """The mean of p(x | y) (PRML 2.116)."""
    return Sigma @ (A.T @ L @ (y - b) + Lambda @ mu)


def mean_y(A: Any, mu: Any, b: Any) -> Any:
    """The mean of p(y) (PRML 2.115)."""
    return A @ mu + b


def cov_y(L: Any, A: Any, Lambda: Any) -> Any:
    """The covariance of p(y) (PRML 2.115)."""
    return np.linalg.inv(L) + A @ np.linalg.solve(Lambda, A.T)


SYMBOLS = Symbols(
    Symbol("mu", "The mean of p(x)"),
    Symbol("Lambda", "The precision of p(x)"),
    Symbol("A", "The D x M matrix in p(y | x) = N(A x + b, L^-1)"),
    Symbol("b", "The offset in p(y | x)"),
    Symbol("L", "The precision of p(y | x)"),
    Symbol("y", "The observed value"),
    Symbol("D", "The length of y"),
    Symbol("M", "The length of x"),
    Symbol("_prior", value=lambda mu, Lambda: Gaussian.from_precision(mean=mu, precision=Lambda)),
    Symbol("_system", value=lambda A, b, L: {"matrix": A, "offset": b, "noise_precision": L}),
    Symbol("_x", value=lambda y, _prior, _system: linear_gaussian.posterior(y, _prior, **_system)),
    Symbol("_y", value=lambda _prior, _system: linear_gaussian.marginal(_prior, **_system)),
    Symbol("Sigma_inv", "The precision of p(x | y)", lambda _x: _x.precision),
    quantity(Sigma, lambda _x: _x.covariance, "cov_x"),
    quantity(mean_x, lambda _x: _x.mean),
    quantity(mean_y, lambda _y: _y.mean),
    quantity(cov_y, lambda _y: _y.covariance),
)

MISTAKES = (
    Mistake(
        "Sigma", "the precision is returned as the covariance", lambda Sigma: np.linalg.inv(Sigma)
    ),
    Mistake("Sigma", "L is taken for a covariance", lambda L: np.linalg.inv(L), misread="L"),
    Mistake("Sigma", "A L A^T stands for A^T L A", lambda A: A.T, misread="A"),
    Mistake("mean_x", "the offset b is dropped", lambda b: 0 * b, misread="b"),
    Mistake("mean_x", "the prior term Lambda mu is dropped", lambda mu: 0 * mu, misread="mu"),
    Mistake("mean_y", "the offset b is dropped", lambda b: 0 * b, misread="b"),
    Mistake("cov_y", "the noise L^-1 is missing", lambda cov_y, L: cov_y - np.linalg.inv(L)),
    Mistake(
        "cov_y", "Lambda is taken for a covariance", lambda Lambda: np.linalg.inv(Lambda), "Lambda"
    ),
)


def _problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for D, M in np.repeat([(3, 2), (2, 3), (3, 3), (6, 4), (4, 7)], awkward.REPEATS, 0).tolist():
        vectors = {"mu": (M,), "A": (D, M), "b": (D,), "y": (D,)}
        yield {name: awkward.vector(rng, *shape) for name, shape in vectors.items()} | {
            "D": D,
            "M": M,
            "Lambda": awkward.covariance(rng, M),
            "L": awkward.covariance(rng, D),
        }


def _rows(inputs: Mapping[str, Any], index: NDArray[np.int_]) -> Mapping[str, Any]:
    # Readings can be taken apart only where their noise is independent.
    noise = np.diag(np.diag(inputs["L"])[index])
    return {**rows_of("D", "A", "b", "y")(inputs, index), "L": noise}


def _cases(v: Values) -> tuple[Case]:
    model = pymc_models.linear_gaussian.build(
        v["y"],
        prior_mean=v["mu"],
        prior_covariance=np.linalg.inv(v["Lambda"]),
        matrix=v["A"],
        offset=v["b"],
        noise_covariance=np.linalg.inv(v["L"]),
    )
    case = Case(
        model=model,
        posterior={"x": Gaussian(mean=v["mean_x"], covariance=v["Sigma"])},
        predictive={"y_new": linear_gaussian.marginal(v["_x"], **v["_system"])},
        log_evidence=float(Gaussian(mean=v["mean_y"], covariance=v["cov_y"]).logpdf(v["y"])),
        symbols={"x": ("mean_x", "Sigma"), "y_new": ("mean_y_new", "cov_y_new")},
    )
    return (case,)


def _example() -> Case:
    inputs = {
        "mu": [1.0, -2.0],
        "Lambda": [[2.0, 1.8], [1.8, 2.0]],
        "A": [[1.0, 0.5], [-0.7, 1.2], [0.3, -0.8]],
        "b": [0.2, -0.4, 0.6],
        "L": [[3.5, -0.7, -0.3], [-0.7, 2.1, 1.0], [-0.3, 1.0, 3.0]],
        "y": [0.4, -3.1, 2.2],
    }
    (case,) = _cases(Values(SYMBOLS, {name: np.array(value) for name, value in inputs.items()}))
    description = "Two unknowns x, read three ways as y = A x + b with correlated noise."
    return replace(case, description=description)


FAMILY = Family(
    name="linear-gaussian",
    title="Bayes' theorem for Gaussian variables",
    examples=(Example("linear-gaussian", "A linear-Gaussian system", _example),),
    symbols=SYMBOLS,
    problems=_problems,
    cases=_cases,
    mistakes=MISTAKES,
    rows=_rows,
    carry={"mu": "mean_x", "Lambda": "Sigma_inv"},
    equations=(
        r"p(x) = \mathcal{N}(x \mid \mu, \Lambda^{-1})",
        r"p(y \mid x) = \mathcal{N}(y \mid A x + b, L^{-1})",
        r"\Sigma = (\Lambda + A^T L A)^{-1}",
        r"p(x \mid y) = \mathcal{N}(x \mid \Sigma \{A^T L (y - b) + \Lambda \mu\}, \Sigma)",
        r"p(y) = \mathcal{N}(y \mid A \mu + b, L^{-1} + A \Lambda^{-1} A^T)",
    ),
)
