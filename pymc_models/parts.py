"""Pieces that several twins share. Call them inside a model's context."""

from typing import Any

import pymc as pm
from numpy.typing import ArrayLike
from pytensor.tensor import TensorVariable

from pymc_models import inputs


def gaussian(
    name: str,
    mean: ArrayLike,
    covariance: ArrayLike,
    size: int,
    precision: TensorVariable | None = None,
) -> TensorVariable:
    """A multivariate normal prior, factored once and not at every step of the sampler.

    With `precision`, the covariance is divided by it.
    """
    mu = pm.Data(f"{name}_prior_mean", inputs.array("prior_mean", mean, size))
    chol = pm.Data(f"{name}_prior_factor", inputs.cholesky("prior_covariance", covariance, size))
    if precision is not None:
        chol = chol / pm.math.sqrt(precision)
    return pm.MvNormal(name, mu=mu, chol=chol)


def linear_likelihood(
    w: TensorVariable,
    width: int,
    Phi: ArrayLike,
    targets: inputs.Array,
    precision: TensorVariable,
    Phi_new: ArrayLike | None,
    precision_new: TensorVariable | None = None,
) -> None:
    """t ~ N(Phi w, 1 / precision), observed, and `t_new` at `Phi_new`."""
    # Everything enters as data, so that one compiled model serves every problem of this width.
    design, outputs = pm.Data("Phi", inputs.array("Phi", Phi, None, width)), targets.shape[1:]
    observed = pm.Data("t_observed", targets)
    pm.Normal(
        "t", mu=design @ w, tau=precision, observed=observed, shape=(design.shape[0], *outputs)
    )
    if Phi_new is not None:
        new = pm.Data("Phi_new", inputs.array("Phi_new", Phi_new, None, width))
        tau = precision if precision_new is None else precision_new
        pm.Normal("t_new", mu=new @ w, tau=tau, shape=(new.shape[0], *outputs))


def gamma(name: str, shape: float, rate: float) -> TensorVariable:
    """A Gamma prior. PyMC's `beta` is the rate."""
    return pm.Gamma(
        name,
        alpha=pm.Data(f"{name}_prior_shape", inputs.positive("prior_shape", shape)),
        beta=pm.Data(f"{name}_prior_rate", inputs.positive("prior_rate", rate)),
    )


def count(name: str, value: inputs.Array) -> TensorVariable:
    """Whole numbers as data."""
    return pm.Data(name, value).astype("int64")


def observe(distribution: Any, values: inputs.Array, **parameters: TensorVariable) -> None:
    """`y`, with one independent term for each row of `values`, and one more, `y_new`, unseen."""
    observed = pm.Data("y_observed", values)
    distribution("y", **parameters, observed=observed, size=observed.shape[0])
    distribution("y_new", **parameters)
