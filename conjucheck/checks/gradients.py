"""A Gaussian posterior read off the model's gradients, which are then linear in the variables.

This owes nothing to the claim but the points at which it looks, so it tells a wrong mean from a
wrong covariance and gives a third column beside the closed form and MCMC.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analytic import Gaussian
from conjucheck.arrays import EPSILON, Array, Points, Shape

type Gradient = Callable[[str, Points], Array]

_SPARE_POINTS = 20
_LINEAR = 1e-4  # the largest relative misfit that can be rounding
MOST_PREDICTIONS = 500


@dataclass(frozen=True)
class Fit:
    """The model's Gaussian, in coordinates in which `claim` is the standard normal."""

    claim: Gaussian
    shift: Array
    root: Array  # root @ root.T is the covariance
    rounding: float  # in posterior sds

    @cached_property
    def mean(self) -> Array:
        return self.claim.unwhiten(self.shift)

    @cached_property
    def covariance(self) -> Array:
        factor = np.linalg.solve(self.claim.precision_factor, self.root)
        return np.asarray(factor @ factor.T)

    @cached_property
    def sd_ratios(self) -> Array:
        """The model's sd over the claim's, along the principal directions of their difference."""
        return np.asarray(np.linalg.svd(self.root, compute_uv=False))

    @property
    def mean_error(self) -> float:
        """How far the claim's mean is off, in the model's sds."""
        return float(np.linalg.norm(np.linalg.solve(self.root, self.shift)))

    @property
    def sd_error(self) -> float:
        return float(np.abs(1 / self.sd_ratios - 1).max())

    @property
    def margin_errors(self) -> tuple[float, float]:
        """The same two errors for the coordinates one by one."""
        sd = np.sqrt(np.diag(self.covariance))
        shift = np.linalg.solve(self.claim.precision_factor, self.shift)
        return float(np.abs(shift / sd).max()), float(np.abs(self.claim.sd / sd - 1).max())


def _regress(z: Array, slopes: Array) -> tuple[Array, Array, float] | None:
    """The intercept and the matrix of `slopes` against `z`, and the relative misfit."""
    if not np.isfinite(slopes).all():
        return None
    design = np.column_stack([np.ones(len(z)), z])
    solution = np.linalg.lstsq(design, slopes)[0]
    size = np.abs(slopes - slopes.mean(axis=0)).max(axis=0)
    misfit = float((np.abs(design @ solution - slopes).max(axis=0) / (size + 1e-300)).max())
    return (solution[0], solution[1:].T, misfit + EPSILON) if misfit < _LINEAR else None


def _root_of_inverse(precision: Array) -> Array | None:
    try:
        return np.asarray(np.linalg.inv(np.linalg.cholesky((precision + precision.T) / 2)).T)
    except np.linalg.LinAlgError:
        return None


def _whitened(claim: Gaussian, slopes: Array) -> Array:
    return np.asarray(
        np.linalg.solve(claim.precision_factor.T, slopes.reshape(len(slopes), -1).T).T
    )


def posterior(
    gradient: Gradient, name: str, shape: Shape, claim: Gaussian, rng: np.random.Generator
) -> Fit | None:
    """None where the model's posterior is no proper Gaussian."""
    x = claim.unwhiten(rng.standard_normal((2 * claim.size + _SPARE_POINTS, claim.size)))
    slopes = gradient(name, {name: x.reshape(len(x), *shape)})
    line = _regress(claim.whiten(x), _whitened(claim, slopes))
    if line is None or (root := _root_of_inverse(-line[1])) is None:
        return None
    shift = root @ (root.T @ line[0])
    return Fit(claim, shift, root, 10 * line[2] * float(np.linalg.cond(root)) ** 2)


def predictive(
    gradient: Gradient,
    names: tuple[str, str],
    shapes: tuple[Shape, Shape],
    weights: Fit,
    claim: Gaussian,
    rng: np.random.Generator,
) -> Fit | None:
    """The predictive that the model's p(t* | w) and its posterior `weights` imply (PRML 2.115)."""
    M, K = weights.claim.size, claim.size
    z = rng.standard_normal((2 * (M + K) + _SPARE_POINTS, M + K))
    w = weights.claim.unwhiten(weights.shift + z[:, :M] @ weights.root.T)
    values = (w, claim.unwhiten(z[:, M:]))
    points = {n: v.reshape(len(z), *s) for n, v, s in zip(names, values, shapes, strict=True)}
    line = _regress(z, _whitened(claim, gradient(names[1], points)))
    if line is None or (noise := _root_of_inverse(-line[1][:, M:])) is None:
        return None
    intercept, coupling = (noise @ (noise.T @ part) for part in (line[0], line[1][:, :M]))
    root = np.linalg.qr(np.hstack([noise, coupling]).T, mode="r").T
    return Fit(claim, intercept, root, 100 * line[2] + weights.rounding)
