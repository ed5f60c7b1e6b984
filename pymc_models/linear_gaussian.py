"""The linear-Gaussian system (PRML 2.113 and 2.114)."""

import pymc as pm
from numpy.typing import ArrayLike

from pymc_models import inputs
from pymc_models.parts import gaussian


def build(
    y: ArrayLike,
    *,
    prior_mean: ArrayLike,
    prior_covariance: ArrayLike,
    matrix: ArrayLike,
    offset: ArrayLike,
    noise_covariance: ArrayLike,
) -> pm.Model:
    """x ~ N(mu, Lambda^-1) and y ~ N(A x + b, L^-1); `y_new` is a second reading of the same x."""
    A = inputs.array("matrix", matrix, None, None)
    D, M = A.shape
    with pm.Model(model=None) as model:
        x = gaussian("x", prior_mean, prior_covariance, M)
        mean = pm.Data("A", A) @ x + pm.Data("b", inputs.array("offset", offset, D))
        factor = pm.Data("noise_factor", inputs.cholesky("noise_covariance", noise_covariance, D))
        observed = pm.Data("y_observed", inputs.array("y", y, D))
        pm.MvNormal("y", mu=mean, chol=factor, observed=observed, shape=D)
        pm.MvNormal("y_new", mu=mean, chol=factor, shape=D)
    return model
