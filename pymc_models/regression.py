"""Linear regression with known noise (PRML 3.10 and 3.48)."""

import pymc as pm
from numpy.typing import ArrayLike
from pytensor.tensor import TensorVariable

from pymc_models import inputs
from pymc_models.inputs import Array
from pymc_models.parts import gaussian


def build(
    Phi: ArrayLike,
    t: ArrayLike,
    *,
    prior_mean: ArrayLike,
    prior_covariance: ArrayLike,
    noise_precision: float,
    Phi_new: ArrayLike | None = None,
) -> pm.Model:
    """w ~ N(m_0, S_0) and t ~ N(Phi w, 1 / beta); `t_new` is the target at `Phi_new`."""
    design = inputs.array("Phi", Phi, None, None)
    with pm.Model(model=None) as model:
        w = gaussian("w", prior_mean, prior_covariance, design.shape[1])
        _likelihood(w, design, t, noise_precision, Phi_new)
    return model


def build_flat(
    Phi: ArrayLike, t: ArrayLike, *, noise_precision: float, Phi_new: ArrayLike | None = None
) -> pm.Model:
    """The same likelihood under a flat prior, so that the posterior mean is w_ML."""
    design = inputs.array("Phi", Phi, None, None)
    with pm.Model(model=None) as model:
        _likelihood(pm.Flat("w", shape=design.shape[1]), design, t, noise_precision, Phi_new)
    return model


def _likelihood(
    w: TensorVariable, design: Array, t: ArrayLike, beta: float, Phi_new: ArrayLike | None
) -> None:
    # Everything enters as data, so that one compiled model serves every problem of this width.
    N, M = design.shape
    precision = pm.Data("beta", inputs.positive("noise_precision", beta))
    Phi = pm.Data("Phi", design)
    targets = pm.Data("t_observed", inputs.array("t", t, N))
    pm.Normal("t", mu=Phi @ w, tau=precision, observed=targets, shape=Phi.shape[0])
    if Phi_new is not None:
        new = pm.Data("Phi_new", inputs.array("Phi_new", Phi_new, None, M))
        pm.Normal("t_new", mu=new @ w, tau=precision, shape=new.shape[0])
