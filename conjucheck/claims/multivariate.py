"""Multivariate laws other than the Gaussian, scored through their conditional distributions."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, special, stats

from conjucheck.arrays import Array
from conjucheck.claims.laws import Elementwise, Law, Normal, from_scores, to_scores


class StudentT(Law):
    """The Student-t whose location and squared scale are the mean and covariance of `core`."""

    def __init__(self, core: Normal, dof: float) -> None:
        self.core, self.dof, self.shape = core, dof, core.shape

    @cached_property
    def margins(self) -> Elementwise:
        mean, scale = self.core.gaussian.mean, self.core.gaussian.sd
        frozen = stats.t(self.dof, mean.reshape(self.shape), scale.reshape(self.shape))
        return Elementwise(frozen, self.shape)

    @property
    def conditioning(self) -> float:
        return self.core.conditioning

    def logpdf(self, x: Array) -> Array:
        nu, D, gaussian = self.dof, self.dimension, self.core.gaussian
        # Gamma((nu + D) / 2) / Gamma(nu / 2), in a form that keeps its digits at large nu.
        ratio = special.gammaln(D / 2) - special.betaln(nu / 2, D / 2)
        peak = gaussian.logpdf(gaussian.mean) + ratio - D / 2 * np.log(nu / 2)
        return np.asarray(peak - (nu + D) / 2 * np.log1p(np.sum(self.core.whiten(x) ** 2, 1) / nu))

    def scores(self, x: Array, rng: np.random.Generator) -> Array:
        u = self.core.whiten(x)
        dof = self.dof + np.arange(self.dimension)
        before = np.cumsum(u**2, axis=1) - u**2
        return to_scores(stats.t(dof), u * np.sqrt(dof / (self.dof + before)), rng)

    def values(self, z: Array) -> Array:
        dof = self.dof + np.arange(self.dimension)
        t = from_scores(stats.t(dof), z)
        growth = np.cumprod(1 + t**2 / dof, axis=1) / (1 + t**2 / dof)
        return self.core.values(t * np.sqrt(self.dof * growth / dof))


class _Parts(Law):
    """Parts of a fixed total. The last follows from the others, so it has no score."""

    def __init__(self, weights: Array, total: float) -> None:
        self.weights, self.total, self.shape = weights, total, weights.shape
        self._after = np.cumsum(weights[::-1])[::-1][1:]

    @property
    def dimension(self) -> int:
        return len(self.weights) - 1

    @abstractmethod
    def _share(self, weight: Any, others: Any, left: Any) -> Any:
        """The law of one part, where `left` remains for it and the others."""

    @cached_property
    def margins(self) -> Elementwise:
        others = self.weights.sum() - self.weights
        return Elementwise(self._share(self.weights, others, self.total), self.shape)

    def _conditionals(self, x: Array) -> Any:
        return self._share(self.weights[:-1], self._after, np.cumsum(x[:, ::-1], 1)[:, :0:-1])

    def _inside(self, x: Array) -> Any:
        return (x >= 0).all(axis=1) & np.isclose(x.sum(axis=1), self.total, rtol=1e-5)

    def logpdf(self, x: Array) -> Array:
        terms = self._conditionals(x).logpmf(x[:, :-1])
        return np.where(self._inside(x), terms.sum(axis=1), -np.inf)

    def scores(self, x: Array, rng: np.random.Generator) -> Array:
        return to_scores(self._conditionals(x), x[:, :-1], rng)

    def values(self, z: Array) -> Array:
        x = np.empty((len(z), *self.shape))
        left = np.full(len(z), self.total)
        for index, others in enumerate(self._after):
            x[:, index] = from_scores(self._share(self.weights[index], others, left), z[:, index])
            left = left - x[:, index]
        x[:, -1] = left
        return x


class Dirichlet(_Parts):
    def __init__(self, concentration: Array) -> None:
        super().__init__(concentration, 1.0)

    def _share(self, weight: Any, others: Any, left: Any) -> Any:
        return stats.beta(weight, others, scale=np.maximum(left, 1e-300))

    def logpdf(self, x: Array) -> Array:
        a = self.weights
        constant = special.gammaln(a.sum()) - special.gammaln(a).sum()
        return np.where(self._inside(x), constant + special.xlogy(a - 1, x).sum(axis=1), -np.inf)


class Multinomial(_Parts):
    discrete = True

    def _share(self, weight: Any, others: Any, left: Any) -> Any:
        return stats.binom(np.round(left), weight / np.maximum(weight + others, 1e-300))


class DirichletMultinomial(_Parts):
    discrete = True

    def _share(self, weight: Any, others: Any, left: Any) -> Any:
        return stats.betabinom(np.round(left), weight, others)


class Wishart(Law):
    """Scored by Bartlett's decomposition. With `inverse`, the inverse Wishart."""

    def __init__(self, dof: float, scale: Array, *, inverse: bool = False) -> None:
        self.dof, self.scale, self.inverse, self.shape = dof, scale, inverse, scale.shape
        self._factor = np.linalg.cholesky(np.linalg.inv(scale) if inverse else scale)
        self._below = np.tril_indices(len(scale), -1)

    @property
    def dimension(self) -> int:
        return len(self.scale) * (len(self.scale) + 1) // 2

    @property
    def conditioning(self) -> float:
        return float(np.linalg.cond(self._factor / np.diag(self._factor)[:, None]) ** 2)

    @cached_property
    def _diagonal(self) -> Any:
        return stats.chi(self.dof - np.arange(len(self.scale)))

    def _valid(self, x: Array) -> tuple[Array, Any]:
        """`x` with the identity in place of each matrix outside the support, and the mask."""
        finite = np.isfinite(x).all(axis=(1, 2))
        x = np.where(finite[:, None, None], x, 0.0)
        sd = np.sqrt(np.abs(np.diagonal(x, axis1=1, axis2=2))) + 1e-300
        unit = x / sd[:, :, None] / sd[:, None, :]
        symmetric = np.abs(unit - unit.mT).max(axis=(1, 2)) < 1e-6
        inside = symmetric & (np.linalg.eigvalsh(unit)[:, 0] > 1e-13)
        return np.where(inside[:, None, None], x, np.eye(len(self.scale))), inside

    def logpdf(self, x: Array) -> Array:
        x, inside = self._valid(x)
        # SciPy's own takes the matrices one at a time.
        D, nu, sign = len(self.scale), self.dof, -1 if self.inverse else 1
        trace = np.trace(np.linalg.solve(*(x, self.scale)[::-sign]), axis1=1, axis2=2)
        powers = (sign * nu - D - 1) * np.linalg.slogdet(x)[1]
        constant = nu * (D * np.log(2) + sign * np.linalg.slogdet(self.scale)[1])
        density = (powers - trace - constant) / 2 - special.multigammaln(nu / 2, D)
        return np.where(inside, density, -np.inf)

    def scores(self, x: Array, rng: np.random.Generator) -> Array:
        x, inside = self._valid(x)
        unmix = linalg.solve_triangular(self._factor, np.eye(len(self.scale)), lower=True)
        A = unmix @ np.linalg.cholesky(np.linalg.inv(x) if self.inverse else x)
        diagonal = to_scores(self._diagonal, np.diagonal(A, axis1=1, axis2=2), rng)
        return np.where(inside[:, None], np.hstack([diagonal, A[:, *self._below]]), -8.0)

    def values(self, z: Array) -> Array:
        D = len(self.scale)
        z = np.clip(z, -5, 5)  # further out, the matrix is singular to rounding
        A = from_scores(self._diagonal, z[:, :D])[:, :, None] * np.eye(D)
        A[:, *self._below] = z[:, D:]
        root = np.linalg.inv(self._factor @ A).mT if self.inverse else self._factor @ A
        return np.asarray(root @ root.mT)
