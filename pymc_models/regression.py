"""Linear regression with known noise (PRML 3.10 and 3.48)."""

import numpy as np
import pymc as pm
from numpy.typing import ArrayLike
from pytensor.tensor import TensorVariable

from pymc_models import inputs
from pymc_models.errors import InputError
from pymc_models.inputs import Array
from pymc_models.parts import gaussian, linear_likelihood


def build(
    Phi: ArrayLike,
    t: ArrayLike,
    *,
    prior_mean: ArrayLike,
    prior_covariance: ArrayLike,
    noise_precision: ArrayLike,
    Phi_new: ArrayLike | None = None,
    noise_precision_new: ArrayLike | None = None,
) -> pm.Model:
    """w ~ N(m_0, S_0) and t ~ N(Phi w, 1 / beta); `t_new` is the target at `Phi_new`.

    beta is one number or one for each point, and then `t_new` needs `noise_precision_new`.
    """
    design = inputs.array("Phi", Phi, None, None)
    with pm.Model(model=None) as model:
        w = gaussian("w", prior_mean, prior_covariance, design.shape[1])
        _likelihood(w, design, t, noise_precision, Phi_new, noise_precision_new)
    return model


def build_flat(
    Phi: ArrayLike,
    t: ArrayLike,
    *,
    noise_precision: ArrayLike,
    Phi_new: ArrayLike | None = None,
    noise_precision_new: ArrayLike | None = None,
) -> pm.Model:
    """The same likelihood under a flat prior, so that the posterior mean is w_ML."""
    design = inputs.array("Phi", Phi, None, None)
    with pm.Model(model=None) as model:
        _likelihood(
            pm.Flat("w", shape=design.shape[1]),
            design,
            t,
            noise_precision,
            Phi_new,
            noise_precision_new,
        )
    return model


def _likelihood(
    w: TensorVariable,
    design: Array,
    t: ArrayLike,
    beta: ArrayLike,
    Phi_new: ArrayLike | None,
    beta_new: ArrayLike | None,
) -> None:
    N, M = design.shape
    precision, precision_new = pm.Data("beta", _precision("noise_precision", beta, N)), None
    if Phi_new is not None and (precision.ndim or beta_new is not None):
        if beta_new is None:
            raise InputError(
                "noise_precision_new must be given where each point has its own; got None."
            )
        rows = len(inputs.array("Phi_new", Phi_new, None, M))
        precision_new = pm.Data("beta_new", _precision("noise_precision_new", beta_new, rows))
    linear_likelihood(w, M, design, inputs.array("t", t, N), precision, Phi_new, precision_new)


def _precision(name: str, value: ArrayLike, rows: int) -> Array:
    each = isinstance(value, list | tuple) or np.ndim(value)
    return inputs.positive(name, value, *([rows] if each else []))
