"""The mean and the precision of a Gaussian (PRML 2.154)."""

import pymc as pm
from numpy.typing import ArrayLike

from pymc_models import inputs
from pymc_models.parts import gamma, observe


def build(
    y: ArrayLike,
    *,
    prior_mean: float,
    prior_pseudo_count: float,
    prior_shape: float,
    prior_rate: float,
) -> pm.Model:
    """tau ~ Gam(shape, rate), mu ~ N(mu_0, 1 / (kappa_0 tau)) and y ~ N(mu, 1 / tau)."""
    with pm.Model(model=None) as model:
        mu_0 = pm.Data("prior_mean", inputs.array("prior_mean", prior_mean))
        kappa_0 = pm.Data("kappa_0", inputs.positive("prior_pseudo_count", prior_pseudo_count))
        tau = gamma("tau", prior_shape, prior_rate)
        mu = pm.Normal("mu", mu=mu_0, tau=kappa_0 * tau)
        observe(pm.Normal, inputs.array("y", y, None), mu=mu, tau=tau)
    return model
