"""A probability of success, from counts of successes (PRML 2.9 and 2.13)."""

import numpy as np
import pymc as pm
from numpy.typing import ArrayLike

from pymc_models import inputs
from pymc_models.errors import InputError
from pymc_models.parts import count


def build(
    successes: ArrayLike, trials: ArrayLike, *, prior_a: float, prior_b: float, trials_new: int = 1
) -> pm.Model:
    """theta ~ Beta(a, b) and y ~ Bin(trials, theta); `y_new` is the successes in `trials_new`."""
    y = inputs.counts("successes", successes, None)
    each = np.full(len(y), trials) if np.isscalar(trials) else trials
    n = inputs.counts("trials", each, len(y))
    if (over := y > n).any():
        got = f"{y[over][0]:.0f} of {n[over][0]:.0f}"
        raise InputError(f"successes must be at most trials; got {got}.")
    with pm.Model(model=None) as model:
        theta = pm.Beta(
            "theta",
            alpha=pm.Data("prior_a", inputs.positive("prior_a", prior_a)),
            beta=pm.Data("prior_b", inputs.positive("prior_b", prior_b)),
        )
        pm.Binomial("y", n=count("trials", n), p=theta, observed=pm.Data("y_observed", y))
        n_new = count("trials_new", inputs.counts("trials_new", trials_new))
        pm.Binomial("y_new", n=n_new, p=theta)
    return model
