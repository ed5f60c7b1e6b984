"""The mean and the precision matrix of a Gaussian (PRML 2.157)."""

import pymc as pm
from numpy.typing import ArrayLike

from pymc_models import inputs
from pymc_models.errors import InputError
from pymc_models.parts import observe


def build(
    y: ArrayLike,
    *,
    prior_mean: ArrayLike,
    prior_pseudo_count: float,
    prior_dof: float,
    prior_scale_matrix: ArrayLike,
) -> pm.Model:
    """Lambda ~ W(W_0, nu_0), mu ~ N(mu_0, (kappa_0 Lambda)^-1) and y ~ N(mu, Lambda^-1)."""
    mu_0 = inputs.array("prior_mean", prior_mean, None)
    D, nu_0 = len(mu_0), inputs.array("prior_dof", prior_dof)
    if nu_0 <= D - 1:
        raise InputError(f"prior_dof must be greater than {D - 1} in {D} dimensions; got {nu_0}.")
    factor = inputs.cholesky("prior_scale_matrix", prior_scale_matrix, D)
    with pm.Model(model=None) as model:
        kappa_0 = pm.Data("kappa_0", inputs.positive("prior_pseudo_count", prior_pseudo_count))
        # As data, nu may be fractional; PyMC would cast a plain number to an integer.
        Lambda = pm.Wishart(
            "Lambda",
            nu=pm.Data("nu_0", nu_0),
            scale_chol=pm.Data("W_0_factor", factor, shape=(D, D)),
        )
        mu = pm.MvNormal("mu", mu=pm.Data("prior_mean", mu_0), tau=kappa_0 * Lambda, shape=D)
        observe(pm.MvNormal, inputs.array("y", y, None, D), mu=mu, tau=Lambda)
    return model
