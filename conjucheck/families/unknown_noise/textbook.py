"""The formulas as a derivation writes them. The true values come from `analytic`."""

from typing import Any

import numpy as np
from scipy import special


def S_N_inv(S_0: Any, Phi: Any) -> Any:
    """The posterior precision of w, divided by the noise precision tau."""
    return np.linalg.inv(S_0) + Phi.T @ Phi


def S_N(S_N_inv: Any) -> Any:
    """The posterior covariance of w at tau = 1; given tau it is S_N / tau (PRML 3.113)."""
    return np.linalg.inv(S_N_inv)


def m_N(S_N: Any, S_0: Any, m_0: Any, Phi: Any, t: Any) -> Any:
    """The posterior mean of w."""
    return S_N @ (np.linalg.solve(S_0, m_0) + Phi.T @ t)


def a_N(a_0: Any, N: Any) -> Any:
    """The posterior shape of the noise precision."""
    return a_0 + N / 2


def b_N(b_0: Any, m_N: Any, m_0: Any, S_0: Any, Phi: Any, t: Any) -> Any:
    """The posterior rate of the noise precision, which is the scale of the noise variance."""
    return b_0 + (np.sum((t - Phi @ m_N) ** 2) + (m_N - m_0) @ np.linalg.solve(S_0, m_N - m_0)) / 2


def dof(a_N: Any) -> Any:
    """The degrees of freedom of the Student-t marginal of w, and of the predictive."""
    return 2 * a_N


def w_scale2(a_N: Any, b_N: Any, S_N: Any) -> Any:
    """The squared scale, an M x M matrix, of the Student-t marginal of w; not its covariance."""
    return b_N / a_N * S_N


def predictive_mean(m_N: Any, phi: Any) -> Any:
    """The centre of the Student-t predictive at the new input (PRML 3.114)."""
    return m_N @ phi


def predictive_scale2(a_N: Any, b_N: Any, S_N: Any, phi: Any) -> Any:
    """The squared scale of that predictive; not its variance (1 / lambda in PRML 3.114)."""
    return b_N / a_N * (1 + phi @ S_N @ phi)


def log_evidence(a_0: Any, b_0: Any, a_N: Any, b_N: Any, S_0: Any, S_N: Any, N: Any) -> Any:
    """ln p(t) (PRML 3.118)."""
    noise = special.gammaln(a_N) - special.gammaln(a_0) + a_0 * np.log(b_0) - a_N * np.log(b_N)
    shrinkage = np.linalg.slogdet(S_N)[1] - np.linalg.slogdet(S_0)[1]
    return noise + shrinkage / 2 - N / 2 * np.log(2 * np.pi)


def dof_reference(N: Any, M: Any) -> Any:
    """The degrees of freedom under the reference prior, flat in w and in ln sigma."""
    return N - M


def dof_flat_sigma(N: Any, M: Any) -> Any:
    """The degrees of freedom under the prior that is flat in w and in sigma."""
    return N - M - 1


def std_error(Phi: Any, t: Any, dof_reference: Any) -> Any:
    """The classical standard errors: the Student-t scales of w under the reference prior."""
    inverse = np.linalg.inv(Phi.T @ Phi)
    residuals = t - Phi @ inverse @ Phi.T @ t
    return np.sqrt(residuals @ residuals / dof_reference * np.diag(inverse))
