"""The rate of events, from counts in intervals of equal length."""

import pymc as pm
from numpy.typing import ArrayLike

from pymc_models import inputs
from pymc_models.parts import gamma, observe


def build(counts: ArrayLike, *, prior_shape: float, prior_rate: float) -> pm.Model:
    """theta ~ Gam(shape, rate) and y ~ Poisson(theta); `y_new` is the next count."""
    y = inputs.counts("counts", counts, None)
    with pm.Model(model=None) as model:
        observe(pm.Poisson, y, mu=gamma("theta", prior_shape, prior_rate))
    return model
