"""The predictive distribution at each of several inputs, taken one at a time (PRML 3.58)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analytic import validate
from analytic.arrays import Array, Locked, read_only


@dataclass(frozen=True, kw_only=True, eq=False)
class Predictive(Locked):
    """N(t | mean, noise_variance + weight_variance) at each input.

    Attributes:
        mean: m_N^T phi(x), one for each input.
        noise_variance: 1 / beta, the noise in the data: one number, or one for each input.
        weight_variance: phi(x)^T S_N phi(x), the uncertainty in w, one for each input.
    """

    mean: Array
    noise_variance: float | Array
    weight_variance: Array

    def __post_init__(self) -> None:
        mean = validate.finite("mean", self.mean).reshape(-1)
        noise = self.noise_variance
        vars(self).update(
            mean=read_only(mean.copy()),
            noise_variance=_variances("noise_variance", noise, len(mean))
            if np.ndim(noise)
            else validate.positive("noise_variance", noise, or_zero=True),
            weight_variance=_variances("weight_variance", self.weight_variance, len(mean)),
        )

    @property
    def variance(self) -> Array:
        """sigma_N^2(x) = 1 / beta + phi(x)^T S_N phi(x) (3.59)."""
        return read_only(self.noise_variance + self.weight_variance)

    @property
    def sd(self) -> Array:
        """sigma_N(x)."""
        return read_only(np.sqrt(self.variance))

    def interval(self, mass: float) -> tuple[Array, Array]:
        """The lower and upper ends of the central interval that holds this probability."""
        from scipy.special import erfinv

        half_width = np.sqrt(2) * erfinv(validate.mass(mass)) * self.sd
        return self.mean - half_width, self.mean + half_width

    def to_scipy(self) -> Any:
        """The same marginals as a frozen `scipy.stats.norm`."""
        from scipy.stats import norm  # slow to import

        return norm(loc=self.mean, scale=self.sd)


def _variances(name: str, value: float | Array, size: int) -> Array:
    variances = validate.vector(name, value, size, per="mean")
    validate.positive(name, variances.min(initial=0), or_zero=True)
    return read_only(variances.copy())
