"""The mean of a Gaussian of known variance (PRML 2.137 and 2.138)."""

import pymc as pm
from numpy.typing import ArrayLike

from pymc_models import inputs
from pymc_models.parts import observe


def build(
    y: ArrayLike, *, prior_mean: float, prior_variance: float, noise_variance: float
) -> pm.Model:
    """mu ~ N(mu_0, sigma_0^2) and y ~ N(mu, sigma^2); `y_new` is the next value."""
    with pm.Model(model=None) as model:
        mu_0 = pm.Data("prior_mean", inputs.array("prior_mean", prior_mean))
        sigma2_0 = pm.Data("prior_variance", inputs.positive("prior_variance", prior_variance))
        sigma2 = pm.Data("noise_variance", inputs.positive("noise_variance", noise_variance))
        mu = pm.Normal("mu", mu=mu_0, sigma=pm.math.sqrt(sigma2_0))
        observe(pm.Normal, inputs.array("y", y, None), mu=mu, sigma=pm.math.sqrt(sigma2))
    return model
