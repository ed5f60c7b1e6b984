"""The full conditionals of a Gibbs sampler: `conjucheck check gibbs.py`.

A regression with independent priors on the weights and on the noise precision.
"""

from typing import Any

import numpy as np
import pymc as pm
from scipy import stats

x = np.linspace(0, 2, 12)
Phi, t = np.column_stack([np.ones(12), x]), 1 - 0.7 * x + 0.3 * np.sin(9 * x)
m_0, prior_precision = np.array([0.5, -1.0]), 0.4
shape, rate = 2.0, 0.5

with pm.Model() as model:
    w = pm.Normal("w", mu=m_0, tau=prior_precision)
    tau = pm.Gamma("tau", alpha=shape, beta=rate)
    pm.Normal("t", mu=Phi @ w, tau=tau, observed=t)


def w_given(tau: Any) -> Any:
    covariance = np.linalg.inv(prior_precision * np.eye(2) + tau * Phi.T @ Phi)
    mean = covariance @ (prior_precision * m_0 + tau * Phi.T @ t)
    return stats.multivariate_normal(mean, covariance)


def tau_given(w: Any) -> Any:
    return stats.gamma(shape + len(t) / 2, scale=1 / (rate + np.sum((t - Phi @ w) ** 2) / 2))


conditionals = {"w": w_given, "tau": tau_given}
