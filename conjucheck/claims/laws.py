"""A claimed distribution, in the one form that the checks use.

Every law maps its values to *scores*, which are independent standard normals if the claim is
right, and back. So one set of tests, and one way to reach the tails, serves every distribution.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from scipy import special, stats

from analytic import Gaussian
from conjucheck.arrays import EPSILON, Array, Shape

_SMALLEST = 1e-15  # tail probabilities are cut here, which keeps scores finite
_FURTHEST = 7.0  # the largest score that is turned into a value through a quantile function


class Law(ABC):
    """Values have shape (points, *shape), and scores (points, dimension)."""

    shape: Shape
    discrete = False
    epsilon = EPSILON  # the rounding unit of its parameters

    @property
    def dimension(self) -> int:
        return prod(self.shape)

    @property
    def margins(self) -> "Elementwise | None":
        """The marginal law of each coordinate, where it is known."""
        return None

    @property
    def conditioning(self) -> float:
        """How much a right formula that inverts a matrix may magnify its rounding."""
        return 1.0

    @abstractmethod
    def logpdf(self, x: Array) -> Array: ...

    @abstractmethod
    def scores(self, x: Array, rng: np.random.Generator) -> Array: ...

    @abstractmethod
    def values(self, z: Array) -> Array:
        """The inverse of `scores`."""

    def edges(self, x: Array) -> list[Array]:
        """Copies of `x` that are moved to each side of each bound of the support."""
        return []


def to_scores(frozen: Any, x: Array, rng: np.random.Generator) -> Array:
    """Normal scores under a univariate SciPy distribution. A count's step is spread at random."""
    below = frozen.cdf(x)
    if is_discrete(frozen):
        below = below - rng.random(below.shape) * frozen.pmf(x)
    return np.asarray(special.ndtri(np.clip(below, _SMALLEST, 1 - _SMALLEST)))


def from_scores(frozen: Any, z: Array) -> Array:
    return np.asarray(frozen.ppf(special.ndtr(np.clip(z, -_FURTHEST, _FURTHEST))), dtype=float)


def is_discrete(frozen: Any) -> bool:
    return hasattr(frozen, "pmf")


class Elementwise(Law):
    """A univariate SciPy distribution for each coordinate."""

    def __init__(self, frozen: Any, shape: Shape) -> None:
        self.frozen, self.shape = frozen, shape
        self.discrete = is_discrete(frozen)
        self.normal = frozen.dist.name == "norm"
        if any(getattr(p, "dtype", 0) == np.float32 for p in (*frozen.args, *frozen.kwds.values())):
            self.epsilon = float(np.finfo(np.float32).eps)

    @property
    def margins(self) -> "Elementwise":
        return self

    def each(self, values: Any) -> Array:
        """One number for each coordinate, flat."""
        return np.broadcast_to(np.asarray(values, dtype=float), self.shape).ravel()

    def logpdf(self, x: Array) -> Array:
        terms = self.frozen.logpmf(x) if self.discrete else self.frozen.logpdf(x)
        return np.asarray(terms.reshape(len(x), -1).sum(axis=1))

    def scores(self, x: Array, rng: np.random.Generator) -> Array:
        if self.normal:
            z = (x - self.frozen.mean()) / self.frozen.std()
        else:
            z = to_scores(self.frozen, x, rng)
        return np.asarray(z).reshape(len(x), -1)

    def values(self, z: Array) -> Array:
        z = z.reshape(len(z), *self.shape)
        if self.normal:
            return np.asarray(self.frozen.mean() + self.frozen.std() * z)
        return from_scores(self.frozen, z)

    def edges(self, x: Array) -> list[Array]:
        spread = self.frozen.ppf(0.75) - self.frozen.ppf(0.25)
        steps = (0, 1, -1) if self.discrete else (1e-8, -1e-8, 1e-3, -1e-3, 0.5, -0.5)
        # One coordinate moves at a time, so that another's bound cannot hide its own.
        moving = (np.arange(len(x))[:, None] - np.arange(self.dimension)) % len(x) == 0
        return [
            np.where(
                moving.reshape(x.shape) & np.isfinite(bound),
                bound + step * (1 if self.discrete else spread),
                x,
            )
            for bound in self.frozen.support()
            if np.isfinite(bound).any()
            for step in steps
        ]

    @cached_property
    def sensitivity(self) -> float:
        """The share of an error of scale that shows in the scores; heavy tails hide some."""
        if self.normal or self.discrete:
            return 1.0
        z = np.repeat(special.ndtri((np.arange(100) + 0.5) / 100)[:, None], self.dimension, axis=1)
        median = self.frozen.median()
        shrunk = self.scores(median + 0.95 * (self.values(z) - median), np.random.default_rng(0))
        return float(np.clip((1 - shrunk.std(axis=0) / z.std(axis=0)).min() / 0.05, 0.1, 1.0))


class Normal(Law):
    """A multivariate Gaussian. With `scale`, one for each point, its sds times that point's."""

    def __init__(self, gaussian: Gaussian, shape: Shape, scale: Array | float = 1.0) -> None:
        self.gaussian, self.shape = gaussian, shape
        self._scale = np.asarray(scale, dtype=float)

    @cached_property
    def margins(self) -> Elementwise | None:
        if self._scale.ndim:
            return None
        mean, sd = self.gaussian.mean, self.gaussian.sd * self._scale
        return Elementwise(stats.norm(mean.reshape(self.shape), sd.reshape(self.shape)), self.shape)

    @cached_property
    def conditioning(self) -> float:
        return float(np.linalg.cond(self.gaussian.precision_factor * self.gaussian.sd) ** 2)

    def logpdf(self, x: Array) -> Array:
        peak = self.gaussian.logpdf(self.gaussian.mean) - self.dimension * np.log(self._scale)
        return np.asarray(peak - np.sum(self.whiten(x) ** 2, axis=1) / 2)

    def at_first_point(self) -> Gaussian:
        return self.gaussian.scaled(float(self._scale.flat[0]) ** 2)

    def whiten(self, x: Array) -> Array:
        return np.asarray(self.gaussian.whiten(x.reshape(len(x), -1)) / self._scale[..., None])

    def scores(self, x: Array, rng: np.random.Generator) -> Array:
        return self.whiten(x)

    def values(self, z: Array) -> Array:
        return self.gaussian.unwhiten(z * self._scale[..., None]).reshape(len(z), *self.shape)


class Shifted(Law):
    """A continuous law with no bounds, moved by `shift`: one vector, or one for each point."""

    def __init__(self, law: Law, shift: Array) -> None:
        self.law, self.shift, self.shape = law, shift, law.shape

    @property
    def conditioning(self) -> float:
        return self.law.conditioning

    def logpdf(self, x: Array) -> Array:
        return self.law.logpdf(x - self.shift)

    def scores(self, x: Array, rng: np.random.Generator) -> Array:
        return self.law.scores(x - self.shift, rng)

    def values(self, z: Array) -> Array:
        return self.law.values(z) + self.shift


class Stack(Law):
    """One law for each point. None stands where a claim gave no distribution."""

    def __init__(self, laws: Sequence[Law | None], shape: Shape) -> None:
        self.laws, self.shape = laws, shape
        self._known = [law for law in laws if law is not None]
        self.discrete = any(law.discrete for law in self._known)

    @property
    def dimension(self) -> int:
        return self._known[0].dimension if self._known else super().dimension

    @property
    def conditioning(self) -> float:
        return max((law.conditioning for law in self._known[:8]), default=1.0)

    def _map(self, method: str, x: Array, shape: Shape, *arguments: Any) -> Array:
        result = np.full((len(x), *shape), np.nan)
        for index, law in enumerate(self.laws):
            if law is not None:
                result[index] = getattr(law, method)(x[index : index + 1], *arguments)[0]
        return result

    def logpdf(self, x: Array) -> Array:
        return self._map("logpdf", x, ())

    def scores(self, x: Array, rng: np.random.Generator) -> Array:
        return self._map("scores", x, (self.dimension,), rng)

    def values(self, z: Array) -> Array:
        return self._map("values", z, self.shape)
