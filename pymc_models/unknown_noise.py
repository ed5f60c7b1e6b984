"""Linear regression with an unknown noise precision, tau (PRML 3.10 and 3.112)."""

import pymc as pm
from numpy.typing import ArrayLike

from pymc_models import inputs
from pymc_models.errors import InputError
from pymc_models.parts import gamma, gaussian, linear_likelihood

_SIGMA_POWERS = {"reference": -1.0, "flat-sigma": 0.0}


def build(
    Phi: ArrayLike,
    t: ArrayLike,
    *,
    prior_mean: ArrayLike,
    prior_covariance: ArrayLike,
    prior_shape: float,
    prior_rate: float,
    Phi_new: ArrayLike | None = None,
) -> pm.Model:
    """tau ~ Gamma(a_0, b_0), w ~ N(m_0, S_0 / tau) and t ~ N(Phi w, 1 / tau).

    `t_new` is the target at `Phi_new`.
    """
    N, M = inputs.array("Phi", Phi, None, None).shape
    with pm.Model(model=None) as model:
        tau = gamma("tau", prior_shape, prior_rate)
        w = gaussian("w", prior_mean, prior_covariance, M, precision=tau)
        linear_likelihood(w, M, Phi, inputs.array("t", t, N), tau, Phi_new)
    return model


def build_improper(
    Phi: ArrayLike, t: ArrayLike, *, prior: str, Phi_new: ArrayLike | None = None
) -> pm.Model:
    """The same likelihood, flat in w, with p(sigma) = 1 / sigma ("reference") or "flat-sigma"."""
    if not isinstance(prior, str) or prior not in _SIGMA_POWERS:
        raise InputError(f"prior must be 'reference' or 'flat-sigma'; got {prior!r:.60}.")
    N, M = inputs.array("Phi", Phi, None, None).shape
    with pm.Model(model=None) as model:
        tau = pm.HalfFlat("tau")
        log_sigma = -pm.math.log(pm.math.abs(tau)) / 2  # HalfFlat rules out a negative tau
        power = pm.Data("sigma_power", _SIGMA_POWERS[prior])
        # The density of sigma, times |d sigma / d tau| = sigma^3 / 2.
        pm.Potential("sigma_prior", (power + 3) * log_sigma)
        linear_likelihood(pm.Flat("w", shape=M), M, Phi, inputs.array("t", t, N), tau, Phi_new)
    return model
