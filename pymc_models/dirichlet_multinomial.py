"""The probabilities of K categories, from counts of each (PRML 2.34 and 2.38)."""

import pymc as pm
from numpy.typing import ArrayLike

from pymc_models import inputs
from pymc_models.parts import count


def build(counts: ArrayLike, *, prior_concentration: ArrayLike, trials_new: int = 1) -> pm.Model:
    """theta ~ Dir(alpha) and each row y ~ Mult(theta); `y_new` is the counts in `trials_new`."""
    alpha = inputs.positive("prior_concentration", prior_concentration, None)
    y = inputs.counts("counts", counts, None, len(alpha))
    with pm.Model(model=None) as model:
        theta = pm.Dirichlet("theta", a=pm.Data("prior_concentration", alpha), shape=len(alpha))
        n = count("trials", y.sum(axis=1))
        pm.Multinomial("y", n=n, p=theta, observed=pm.Data("y_observed", y))
        n_new = count("trials_new", inputs.counts("trials_new", trials_new))
        pm.Multinomial("y_new", n=n_new, p=theta)
    return model
