"""Pieces that several twins share. Call them inside a model's context."""

import pymc as pm
from numpy.typing import ArrayLike
from pytensor.tensor import TensorVariable

from pymc_models import inputs


def gaussian(name: str, mean: ArrayLike, covariance: ArrayLike, size: int) -> TensorVariable:
    """A multivariate normal prior, factored once and not at every step of the sampler."""
    return pm.MvNormal(
        name,
        mu=pm.Data(f"{name}_prior_mean", inputs.array("prior_mean", mean, size)),
        chol=pm.Data(f"{name}_prior_factor", inputs.cholesky("prior_covariance", covariance, size)),
        shape=size,
    )
