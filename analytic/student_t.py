"""Student's t: a Gaussian whose precision is scaled by a gamma variable (PRML 2.3.7)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from analytic import validate
from analytic.arrays import Array, Locked, read_only
from analytic.gaussian import LOG_2PI, Gaussian


@dataclass(frozen=True, kw_only=True, eq=False)
class StudentTMargins(Locked):
    """St(x | mean, scale^2, dof) for each of several values, taken one at a time (2.159).

    Attributes:
        mean: The centres. They are means only where dof > 1.
        scale: What multiplies a standard t variable. It is less than the sd.
        dof: The degrees of freedom, nu.
    """

    mean: Array
    scale: Array
    dof: float

    def __post_init__(self) -> None:
        mean = validate.finite("mean", self.mean).reshape(-1)
        scale = validate.vector("scale", self.scale, len(mean), per="mean")
        validate.positive("scale", scale.min(initial=1.0))
        dof = validate.positive("dof", self.dof)
        vars(self).update(mean=read_only(mean.copy()), scale=read_only(scale.copy()), dof=dof)

    @property
    def variance(self) -> Array:
        """scale^2 nu / (nu - 2), and infinite for nu <= 2 (2.165)."""
        return read_only(np.square(self.sd))

    @property
    def sd(self) -> Array:
        """The root of the variance."""
        nu = self.dof
        return read_only(self.scale * (math.sqrt(nu / (nu - 2)) if nu > 2 else math.inf))

    def interval(self, mass: float) -> tuple[Array, Array]:
        """The lower and upper ends of the central interval that holds this probability."""
        half_width = -special.stdtrit(self.dof, (1 - validate.mass(mass)) / 2) * self.scale
        return self.mean - half_width, self.mean + half_width

    def to_scipy(self) -> Any:
        """The same marginals as a frozen `scipy.stats.t`."""
        from scipy.stats import t  # slow to import

        return t(self.dof, loc=self.mean, scale=self.scale)


@dataclass(frozen=True, kw_only=True, eq=False)
class StudentT:
    """The multivariate Student-t (2.162).

    Attributes:
        core: The Gaussian whose mean is the centre, and whose covariance is the squared scale.
        dof: The degrees of freedom, nu.
    """

    core: Gaussian
    dof: float

    def __post_init__(self) -> None:
        validate.instance("core", self.core, Gaussian)
        vars(self)["dof"] = validate.positive("dof", self.dof)

    @property
    def margins(self) -> StudentTMargins:
        """Each coordinate on its own."""
        return StudentTMargins(mean=self.mean, scale=self.scale, dof=self.dof)

    @property
    def mean(self) -> Array:
        """The centre. It is a mean only where dof > 1."""
        return self.core.mean

    @property
    def scale(self) -> Array:
        """The scale of each coordinate: for weights, the classical standard error."""
        return self.core.sd

    @property
    def sd(self) -> Array:
        """The standard deviation of each coordinate, infinite for dof <= 2."""
        return self.margins.sd

    def interval(self, mass: float) -> tuple[Array, Array]:
        """The ends of the central interval that holds this probability, for each coordinate."""
        return self.margins.interval(mass)

    @np.errstate(over="ignore")
    def logpdf(self, x: ArrayLike) -> Array:
        """ln St(x) (2.162), from shape (..., M) to (...)."""
        M, R = self.core.size, self.core.estimate.factor
        distance = np.square(self.core.whiten(x)).sum(axis=-1)
        mixture = log_mixture(distance, M, shape=self.dof / 2, rate=self.dof / 2)
        return R.log_determinant() - M / 2 * LOG_2PI + mixture

    def to_scipy(self) -> Any:
        """The same as a frozen `scipy.stats.multivariate_t`."""
        from scipy.stats import multivariate_t  # slow to import

        return multivariate_t(self.mean, self.core.covariance, df=self.dof)


def log_mixture(squares: Array | float, count: int, *, shape: float, rate: Array | float) -> Array:
    """ln E[tau^(count/2) exp(-tau squares / 2)] for tau ~ Gamma(shape, rate) (2.158).

    It stands in for -squares / 2 in a Gaussian's log density, once its precision is unknown.
    """
    half = count / 2
    # ln Gamma(shape + half) - ln Gamma(shape), in a form that keeps its digits at a large shape.
    ratio = math.log(special.poch(shape, half % 1))
    ratio += np.log(shape + half % 1 + np.arange(count // 2)).sum()
    result: Array = ratio - half * np.log(rate) - (shape + half) * np.log1p(squares / (2 * rate))
    return result
