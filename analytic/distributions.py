"""The distributions of the conjugate families, as plain values (PRML appendix B).

A parameter is a float or a read-only array. Those of a univariate distribution broadcast, to give
one independent distribution for each entry. `to_scipy` gives densities, quantiles and draws.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analytic import validate
from analytic.arrays import Array, Locked, read_only
from analytic.errors import InputError
from analytic.numerics import cholesky

type Parameter = Any  # given as anything array-like; held as a number or a read-only array


def _stats() -> Any:
    from scipy import stats  # slow to import

    return stats


class _Value(Locked):
    def _hold(self, **parameters: Any) -> None:
        for name, value in parameters.items():
            array = np.array(value)
            vars(self)[name] = read_only(array) if array.ndim else array.item()

    def _hold_elementwise(self, *positive: str, **others: Array) -> None:
        checked = {name: validate.all_positive(name, getattr(self, name)) for name in positive}
        checked |= others
        try:
            np.broadcast_shapes(*(value.shape for value in checked.values()))
        except ValueError:
            shapes = ", ".join(f"{name} {value.shape}" for name, value in checked.items())
            raise InputError(f"parameters must have shapes that broadcast, got {shapes}") from None
        self._hold(**checked)


def _concentration(value: Parameter) -> Array:
    alpha = validate.all_positive("concentration", validate.vector("concentration", value))
    if len(alpha) < 2:
        raise InputError(f"concentration must have at least 2 entries, got {alpha.tolist()}")
    return alpha


@dataclass(frozen=True, kw_only=True, eq=False)
class Gamma(_Value):
    """Gam(x | a, b), proportional to x^(a - 1) exp(-b x), with `shape` a and `rate` b (2.146)."""

    shape: Parameter
    rate: Parameter

    def __post_init__(self) -> None:
        self._hold_elementwise("shape", "rate")

    @property
    def mean(self) -> Parameter:
        """a / b (2.147)."""
        return self.shape / self.rate

    @property
    def variance(self) -> Parameter:
        """a / b^2 (2.148)."""
        return self.mean / self.rate

    def to_scipy(self) -> Any:
        """A frozen `scipy.stats.gamma`, whose scale is 1 / rate."""
        return _stats().gamma(self.shape, scale=1 / self.rate)


@dataclass(frozen=True, kw_only=True, eq=False)
class Beta(_Value):
    """Beta(x | a, b), proportional to x^(a - 1) (1 - x)^(b - 1) (2.13)."""

    a: Parameter
    b: Parameter

    def __post_init__(self) -> None:
        self._hold_elementwise("a", "b")

    @property
    def mean(self) -> Parameter:
        """a / (a + b) (2.15)."""
        return self.a / (self.a + self.b)

    def to_scipy(self) -> Any:
        """A frozen `scipy.stats.beta`."""
        return _stats().beta(self.a, self.b)


@dataclass(frozen=True, kw_only=True, eq=False)
class Dirichlet(_Value):
    """Dir(x | alpha), proportional to the product of x_k^(alpha_k - 1) (2.38)."""

    concentration: Parameter

    def __post_init__(self) -> None:
        self._hold(concentration=_concentration(self.concentration))

    @property
    def mean(self) -> Parameter:
        """alpha / sum(alpha)."""
        return self.concentration / self.concentration.sum()

    def to_scipy(self) -> Any:
        """A frozen `scipy.stats.dirichlet`."""
        return _stats().dirichlet(self.concentration)


@dataclass(frozen=True, kw_only=True, eq=False)
class Wishart(_Value):
    """W(Lambda | W, nu), with `scale_matrix` W and `dof` nu > D - 1 (2.155)."""

    dof: float
    scale_matrix: Parameter

    def __post_init__(self) -> None:
        W = validate.finite("scale_matrix", self.scale_matrix)
        W = validate.square("scale_matrix", W, max(len(np.atleast_1d(W)), 1))
        W, _ = cholesky.factorise("scale_matrix", W, is_covariance=False)
        self._hold(dof=validate.wishart_dof(self.dof, len(W)), scale_matrix=W)

    @property
    def mean(self) -> Parameter:
        """nu W."""
        return self.dof * self.scale_matrix

    def to_scipy(self) -> Any:
        """A frozen `scipy.stats.wishart`."""
        return _stats().wishart(self.dof, self.scale_matrix)


@dataclass(frozen=True, kw_only=True, eq=False)
class Normal(_Value):
    """N(x | mean, variance) for one real x (2.42). `Gaussian` is the multivariate one."""

    mean: Parameter
    variance: Parameter

    def __post_init__(self) -> None:
        self._hold_elementwise("variance", mean=validate.finite("mean", self.mean))

    def to_scipy(self) -> Any:
        """A frozen `scipy.stats.norm`, whose scale is the root of the variance."""
        return _stats().norm(self.mean, np.sqrt(self.variance))


@dataclass(frozen=True, kw_only=True, eq=False)
class BetaBinomial(_Value):
    """The successes in so many `trials`, whose one probability of success is Beta(a, b)."""

    trials: Parameter
    a: Parameter
    b: Parameter

    def __post_init__(self) -> None:
        self._hold_elementwise("a", "b", trials=validate.counts("trials", self.trials))

    @property
    def mean(self) -> Parameter:
        """trials a / (a + b)."""
        return self.trials * self.a / (self.a + self.b)

    def to_scipy(self) -> Any:
        """A frozen `scipy.stats.betabinom`."""
        return _stats().betabinom(np.int64(self.trials), self.a, self.b)


@dataclass(frozen=True, kw_only=True, eq=False)
class NegativeBinomial(_Value):
    """A Poisson count whose mean is Gam(shape, rate)."""

    shape: Parameter
    rate: Parameter

    def __post_init__(self) -> None:
        self._hold_elementwise("shape", "rate")

    @property
    def mean(self) -> Parameter:
        """shape / rate."""
        return self.shape / self.rate

    def to_scipy(self) -> Any:
        """A frozen `scipy.stats.nbinom`, with n = shape and p = rate / (rate + 1)."""
        return _stats().nbinom(self.shape, self.rate / (self.rate + 1))


@dataclass(frozen=True, kw_only=True, eq=False)
class Lomax(_Value):
    """A waiting time x >= 0 that exceeds x with probability (1 + x / scale)^-shape."""

    shape: Parameter
    scale: Parameter

    def __post_init__(self) -> None:
        self._hold_elementwise("shape", "scale")

    @property
    def mean(self) -> Parameter:
        """scale / (shape - 1), and infinite for shape <= 1."""
        with np.errstate(divide="ignore"):
            return self.scale / np.maximum(self.shape - 1, 0)

    def to_scipy(self) -> Any:
        """A frozen `scipy.stats.lomax`."""
        return _stats().lomax(self.shape, scale=self.scale)


@dataclass(frozen=True, kw_only=True, eq=False)
class DirichletMultinomial(_Value):
    """The counts of each category in so many `trials`, whose probabilities are Dirichlet."""

    trials: int
    concentration: Parameter

    def __post_init__(self) -> None:
        trials = validate.integer("trials", self.trials, minimum=1)
        self._hold(trials=trials, concentration=_concentration(self.concentration))

    @property
    def mean(self) -> Parameter:
        """trials alpha / sum(alpha)."""
        return self.trials * self.concentration / self.concentration.sum()

    def to_scipy(self) -> Any:
        """A frozen `scipy.stats.dirichlet_multinomial`."""
        return _stats().dirichlet_multinomial(self.concentration, self.trials)
