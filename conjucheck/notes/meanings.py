"""What a letter can mean: a product of powers of a family's symbols, such as "S_0*beta"."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from typing import Any

import numpy as np

from analytic import Gaussian, least_squares, regression
from conjucheck.arrays import Array
from conjucheck.claims.symbols import Undefined, Values, arguments
from conjucheck.notes import algebra
from conjucheck.notes.algebra import Value

_FACTOR = re.compile(r"([*/]?)(\w+)(?:\^(T|-?\d+(?:\.\d+)?))?")


def _shortest(Phi: Array, t: Array, N: int, M: int) -> Any:
    if N >= M:
        raise Undefined("w_shortest")
    return np.linalg.lstsq(Phi, t)[0]


def _spare_variance(beta_ML: float, N: int, M: int) -> float:
    """The unbiased estimate, where M does not count the bias."""
    if N <= M + 1:
        raise Undefined("spare_variance")
    return N / (N - M - 1) / beta_ML


def _next(posterior: Gaussian, phi: Array, w: Array, beta: float) -> Gaussian:
    return regression.update(posterior, phi, phi @ w, noise_precision=beta)


def _log_density(law: object, w: Array) -> Any:
    if not isinstance(law, Gaussian):  # with unknown noise, p(w) may or may not be given the noise
        raise Undefined("the density of w")
    return law.logpdf(w)


# Meanings that notes have letters for, and that no Python formula claims.
EXTRAS: dict[str, Callable[..., Any]] = {
    "w_ML": lambda Phi, t: least_squares.weights(Phi, t),
    "w_penalised": lambda Phi, t, alpha, beta: least_squares.ridge(Phi, t, penalty=alpha / beta),
    "w_shortest": _shortest,
    "unbiased_variance": lambda beta_ML, N, M: N / (N - M) / beta_ML,
    "noise_covariance": lambda beta, N: np.eye(N) / beta,
    "marginal_covariance": lambda beta, N, Phi, S_0: np.eye(N) / beta + Phi @ S_0 @ Phi.T,
    "weight_variance": lambda sigma2_N, beta: sigma2_N - 1 / beta,
    "residual": lambda Phi, t, w: t - Phi @ w,
    "fitted_residual": lambda Phi, t, w_ML: t - Phi @ w_ML,
    "estimator_covariance": lambda w_ML, Phi, beta: np.linalg.inv(beta * Phi.T @ Phi),
    "hat_matrix": lambda Phi, pseudo_inverse: Phi @ pseudo_inverse,
    "spare_variance": _spare_variance,
    "t_new": lambda phi, w: phi @ w,
    "S_next": lambda _posterior, phi, beta: _next(_posterior, phi, phi, beta).covariance,
    "m_next": lambda _posterior, phi, w, beta: _next(_posterior, phi, w, beta).mean,
    # A Gibbs step for the noise, where the prior of the weights does not depend on it, and does.
    "a_given_w": lambda a_0, N: a_0 + N / 2,
    "b_given_w": lambda b_0, Phi, t, w: b_0 + least_squares.cost(Phi, t, w),
    "a_scaled": lambda a_0, N, M: a_0 + (N + M) / 2,
    "b_scaled": lambda b_0, Phi, t, w, m_0, S_0_inv: (
        b_0 + least_squares.cost(Phi, t, w) + (w - m_0) @ S_0_inv @ (w - m_0) / 2
    ),
    "E_W": lambda w: w @ w / 2,
    "log_prior": lambda _prior, w: _log_density(_prior, w),
    "log_posterior": lambda _posterior, w: _log_density(_posterior, w),
}
OF_WEIGHTS = frozenset(
    {"w", "residual", "E_D", "E_W", "log_likelihood", "log_prior", "log_posterior"}
)
# What else a parameter may rightly be.
ALTERNATIVES = {
    "a_given_w": ("a_scaled",),
    "b_given_w": ("b_scaled",),
    "w_scale2": ("1/w_scale2",),
    "predictive_scale2": ("1/predictive_scale2", "predictive_scale2^0.5"),
}
ESTIMATES = ("w_ML", "w_penalised", "m_N", "w_shortest")
RESULTS = frozenset(
    {*ESTIMATES, "S_N", "S_N_inv", "sigma2_N", "predictive_mean", "weight_variance", "beta_ML"}
    | {"S_next", "m_next", "estimator_covariance", "a_given_w", "b_given_w"}
    | {"unbiased_variance", "phi_0", "a_N", "b_N", "Sigma", "mean_x", "mean_y", "cov_y"}
)
DATA = frozenset({"Phi", "t", "phi", "A"})


@cache
def factors(meaning: str) -> tuple[tuple[str, float, bool], ...]:
    """Each as (symbol or number, power, transposed). Empty if `meaning` is not of this form."""
    text = meaning.replace(" ", "")
    matches = list(_FACTOR.finditer(text))
    if "".join(match[0] for match in matches) != text:
        return ()
    return tuple(
        (name, (-1 if sign == "/" else 1) * (1.0 if top in (None, "T") else float(top)), top == "T")
        for sign, name, top in (match.groups() for match in matches)
    )


@cache
def symbols_in(meaning: str) -> frozenset[str]:
    return frozenset(name for name, _, _ in factors(meaning) if not name.isdigit())


@dataclass(frozen=True, eq=False)
class Problem:
    values: Values
    known: dict[Any, Value] = field(default_factory=dict)

    def changed(self, inputs: Mapping[str, Any]) -> "Problem":
        return Problem(Values(self.values.symbols, {**self.values.inputs, **inputs}))

    def meaning(self, meaning: str, w: Value | None = None) -> Value:
        """Vectors come as columns. With `w`, whatever depends on the weights is taken there."""
        if w is not None and symbols_in(meaning) & OF_WEIGHTS:
            steady = {k: v for k, v in self.values._known.items() if k.startswith("_")}
            inputs = {**self.values.inputs, "w": np.ravel(algebra.dense(w))}
            return Problem(replace(self.values, inputs=inputs, _known=steady)).meaning(meaning)
        if meaning not in self.known:
            parts = [
                algebra.power(algebra.transpose(value) if flipped else value, power)
                for name, power, flipped in factors(meaning)
                for value in [self._symbol(name)]
            ]
            self.known[meaning] = reduce(algebra.multiply, parts)
        return self.known[meaning]

    def _symbol(self, name: str) -> Value:
        values = self.values
        if name.isdigit():
            return float(name)
        if name in values.inputs or name in values.symbols:
            return algebra.of(values.true(name))
        needs = arguments(EXTRAS[name]) if name in EXTRAS else (name,)
        if not all(each in values.inputs or each in values.symbols for each in needs):
            raise Undefined(name)
        try:
            return algebra.of(values.call(EXTRAS[name]))
        except ValueError as error:  # such as too few points
            raise Undefined(name) from error
