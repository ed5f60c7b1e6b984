"""The multivariate Gaussian distribution (PRML 2.43)."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from analytic import validate
from analytic.arrays import Array, read_only
from analytic.numerics import cholesky
from analytic.numerics.double_double import Pair
from analytic.numerics.factor import Factor
from analytic.numerics.solver import Estimate

LOG_2PI = math.log(2 * math.pi)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Gaussian:
    """N(x | mean, covariance), held as its mean and a triangular factor of its precision.

    The matrices are computed from the factor when first asked for. Every array is read-only.
    """

    estimate: Estimate  # the form that `analytic.numerics` works on; not public

    def __init__(self, *, mean: ArrayLike, covariance: ArrayLike) -> None:
        self._hold_matrix(mean, "covariance", covariance)

    @classmethod
    def from_precision(cls, *, mean: ArrayLike, precision: ArrayLike) -> Self:
        """N(x | mean, precision^-1)."""
        self = object.__new__(cls)
        self._hold_matrix(mean, "precision", precision)
        return self

    @classmethod
    def isotropic(cls, *, size: int, precision: float) -> Self:
        """N(x | 0, I / alpha) in `size` dimensions, where alpha is `precision` (3.52)."""
        M = validate.integer("size", size, minimum=1)
        alpha = validate.positive("precision", precision)
        factor = Factor.diagonal(alpha, M)
        self = cls.from_estimate(Estimate(Pair(np.zeros((M, 1))), factor))
        vars(self)["precision"] = read_only(np.diag(np.full(M, alpha)))
        vars(self)["covariance"] = read_only(np.diag(np.full(M, 1 / alpha)))
        return self

    @classmethod
    def from_estimate(cls, estimate: Estimate) -> Self:
        """Wrap a result of `analytic.numerics`, unchecked."""
        self = object.__new__(cls)
        vars(self)["estimate"] = estimate
        return self

    @property
    def size(self) -> int:
        """The number of dimensions, M."""
        return len(self.estimate.weights.high)

    @cached_property
    def mean(self) -> Array:
        """Shape (M,)."""
        return read_only(self.estimate.weights.high[:, 0].copy())

    @cached_property
    def precision_factor(self) -> Array:
        """The upper triangular R, with a positive diagonal, for which R^T R is the precision."""
        return read_only(np.triu(self.estimate.factor.matrix.high))

    @cached_property
    def precision(self) -> Array:
        """R^T R, shape (M, M)."""
        R = self.precision_factor
        return read_only(R.T @ R)

    @cached_property
    def covariance(self) -> Array:
        """R^-1 R^-T, shape (M, M)."""
        U = self.estimate.factor.inverse().high
        return read_only(U @ U.T)

    @cached_property
    def variance(self) -> Array:
        """The diagonal of the covariance."""
        return read_only(self.covariance.diagonal().copy())

    @cached_property
    def sd(self) -> Array:
        """The standard deviation of each coordinate."""
        return read_only(np.sqrt(self.variance))

    @np.errstate(invalid="ignore", over="ignore")
    def whiten(self, x: ArrayLike) -> Array:
        """z = R (x - mean), which is standard normal, for x of shape (..., M)."""
        return (validate.points("x", x, self.size) - self.mean) @ self.precision_factor.T

    @np.errstate(invalid="ignore", over="ignore")
    def unwhiten(self, z: ArrayLike) -> Array:
        """x = mean + R^-1 z, the inverse of `whiten`, for z of shape (..., M)."""
        z = validate.points("z", z, self.size)
        deviations = self.estimate.factor.substitute(z.reshape(-1, self.size).T)
        return self.mean + deviations.T.reshape(z.shape)

    @np.errstate(over="ignore")
    def logpdf(self, x: ArrayLike) -> Array:
        """ln N(x) = ln |R| - M/2 ln(2 pi) - |z|^2 / 2 (2.43), from shape (..., M) to (...)."""
        distance: Array = np.square(self.whiten(x)).sum(axis=-1)
        return self.estimate.factor.log_determinant() - (self.size * LOG_2PI + distance) / 2

    def scaled(self, factor: float) -> Self:
        """N(x | mean, factor * covariance), in O(M^2)."""
        shrink = 1 / math.sqrt(validate.positive("factor", factor))
        weights, R = self.estimate
        return self.from_estimate(Estimate(weights, R.times(shrink)))

    def sample(self, n: int, *, seed: int | np.random.SeedSequence | np.random.Generator) -> Array:
        """n independent draws, shape (n, M)."""
        n = validate.integer("n", n, minimum=0)
        if not isinstance(seed, np.random.SeedSequence | np.random.Generator):
            seed = validate.integer("seed", seed, minimum=0)
        return self.unwhiten(np.random.default_rng(seed).standard_normal((n, self.size)))

    def __repr__(self) -> str:
        return f"Gaussian(mean={self.mean!r}, covariance={self.covariance!r})"

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Arrays come out of a pickle writable.
        for name, value in state.items():
            vars(self)[name] = read_only(value) if isinstance(value, np.ndarray) else value

    def _hold_matrix(self, mean: ArrayLike, name: str, given: ArrayLike) -> None:
        mu = validate.vector("mean", mean)
        matrix, factor = cholesky.factorise(
            name, validate.square(name, given, len(mu)), is_covariance=name == "covariance"
        )
        vars(self)["estimate"] = Estimate(Pair(mu[:, None].copy()), factor)
        vars(self)[name] = read_only(matrix)
