"""Pieces that several twins share. Call them inside a model's context."""

from typing import Any

import pymc as pm
from numpy.typing import ArrayLike, NDArray
from pytensor.tensor import TensorVariable

from pymc_models import inputs


def gaussian(name: str, mean: ArrayLike, covariance: ArrayLike, size: int) -> TensorVariable:
    """A multivariate normal prior, factored once and not at every step of the sampler."""
    return pm.MvNormal(
        name,
        mu=pm.Data(f"{name}_prior_mean", inputs.array("prior_mean", mean, size)),
        chol=pm.Data(f"{name}_prior_factor", inputs.cholesky("prior_covariance", covariance, size)),
    )


def gamma(name: str, shape: float, rate: float) -> TensorVariable:
    """A Gamma prior. PyMC's `beta` is the rate."""
    return pm.Gamma(
        name,
        alpha=pm.Data(f"{name}_prior_shape", inputs.positive("prior_shape", shape)),
        beta=pm.Data(f"{name}_prior_rate", inputs.positive("prior_rate", rate)),
    )


def observe(distribution: Any, values: NDArray[Any], **parameters: TensorVariable) -> None:
    """`y`, with one independent term for each row of `values`, and one more, `y_new`, unseen."""
    observed = pm.Data("y_observed", values)
    distribution("y", **parameters, observed=observed, size=observed.shape[0])
    distribution("y_new", **parameters)
