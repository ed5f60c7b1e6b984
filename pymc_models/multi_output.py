"""Linear regression with several outputs and known noise (PRML 3.32)."""

import numpy as np
import pymc as pm
from numpy.typing import ArrayLike

from pymc_models import inputs
from pymc_models.parts import linear_likelihood


def build(
    Phi: ArrayLike,
    T: ArrayLike,
    *,
    prior_mean: ArrayLike,
    prior_covariance: ArrayLike,
    noise_precision: float,
    Phi_new: ArrayLike | None = None,
) -> pm.Model:
    """Each column of W ~ N(that column of m_0, S_0), and t ~ N(Phi W, 1 / beta), observed as `T`.

    `t_new` holds the targets at `Phi_new`.
    """
    N, M = inputs.array("Phi", Phi, None, None).shape
    targets = inputs.array("T", T, N, None)
    K = targets.shape[1]
    with pm.Model(model=None) as model:
        W = pm.MatrixNormal(
            "W",
            mu=pm.Data("W_prior_mean", inputs.array("prior_mean", prior_mean, M, K)),
            rowchol=pm.Data(
                "W_prior_factor", inputs.cholesky("prior_covariance", prior_covariance, M)
            ),
            colchol=np.eye(K),
            shape=(M, K),
        )
        beta = pm.Data("beta", inputs.positive("noise_precision", noise_precision))
        linear_likelihood(W, M, Phi, targets, beta, Phi_new)
    return model
