"""The rate of events, from the waiting times between them."""

import pymc as pm
from numpy.typing import ArrayLike

from pymc_models import inputs
from pymc_models.parts import gamma, observe


def build(times: ArrayLike, *, prior_shape: float, prior_rate: float) -> pm.Model:
    """theta ~ Gam(shape, rate) and y ~ Exp(rate theta); `y_new` is the next waiting time."""
    y = inputs.non_negative("times", times, None)
    with pm.Model(model=None) as model:
        observe(pm.Exponential, y, lam=gamma("theta", prior_shape, prior_rate))
    return model
