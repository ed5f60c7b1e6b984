"""The regression's formulas as a derivation writes them. The true values come from `analytic`."""

from typing import Any

import numpy as np


def phi_0() -> Any:
    """The basis function of the bias (PRML 3.3)."""
    return 1.0


def E_D(Phi: Any, t: Any, w: Any) -> Any:
    """The sum-of-squares cost at w (PRML 3.12)."""
    return np.sum((t - Phi @ w) ** 2) / 2


def E_D_gradient(Phi: Any, t: Any, w: Any) -> Any:
    """The gradient of the cost at w."""
    return Phi.T @ (Phi @ w - t)


def log_likelihood(E_D: Any, beta: Any, N: Any) -> Any:
    """ln p(t | w, beta) (PRML 3.11)."""
    return N / 2 * np.log(beta) - N / 2 * np.log(2 * np.pi) - beta * E_D


def log_likelihood_gradient(Phi: Any, t: Any, w: Any, beta: Any) -> Any:
    """The gradient of the log likelihood at w (PRML 3.13)."""
    return beta * Phi.T @ (t - Phi @ w)


def pseudo_inverse(Phi: Any) -> Any:
    """The Moore-Penrose inverse of Phi (PRML 3.17)."""
    return np.linalg.solve(Phi.T @ Phi, Phi.T)


def w_ML(Phi: Any, t: Any) -> Any:
    """The least-squares weights (PRML 3.15)."""
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ t)


def beta_ML(w_ML: Any, Phi: Any, t: Any, N: Any) -> Any:
    """The maximum-likelihood noise precision (PRML 3.21)."""
    return N / np.sum((t - Phi @ w_ML) ** 2)


def w_ridge(Phi: Any, t: Any, lam: Any, M: Any) -> Any:
    """The ridge weights under the penalty lam (PRML 3.28)."""
    return np.linalg.solve(lam * np.eye(M) + Phi.T @ Phi, Phi.T @ t)


def S_N_inv(S_0: Any, beta: Any, Phi: Any) -> Any:
    """The posterior precision (PRML 3.51)."""
    return np.linalg.inv(S_0) + beta * Phi.T @ Phi


def S_N(S_N_inv: Any) -> Any:
    """The posterior covariance."""
    return np.linalg.inv(S_N_inv)


def m_N(S_N: Any, S_0: Any, m_0: Any, beta: Any, Phi: Any, t: Any) -> Any:
    """The posterior mean (PRML 3.50)."""
    return S_N @ (np.linalg.solve(S_0, m_0) + beta * Phi.T @ t)


def predictive_mean(m_N: Any, phi: Any) -> Any:
    """The predictive mean at the new input (PRML 3.58)."""
    return m_N @ phi


def sigma2_N(phi: Any, S_N: Any, beta: Any) -> Any:
    """The predictive variance at the new input (PRML 3.59)."""
    return 1 / beta + phi @ S_N @ phi


def log_evidence(m_N: Any, S_N: Any, m_0: Any, S_0: Any, beta: Any, Phi: Any, t: Any) -> Any:
    """ln p(t) (PRML 3.86, for any Gaussian prior)."""
    misfit = beta * np.sum((t - Phi @ m_N) ** 2) + (m_N - m_0) @ np.linalg.solve(S_0, m_N - m_0)
    shrinkage = np.linalg.slogdet(S_N)[1] - np.linalg.slogdet(S_0)[1]
    return (len(t) * np.log(beta / (2 * np.pi)) - misfit + shrinkage) / 2


def kernel(phi: Any, S_N: Any, beta: Any, Phi: Any) -> Any:
    """The equivalent kernel between the new input and each of the N points (PRML 3.62)."""
    return beta * Phi @ S_N @ phi


def gamma(S_0: Any, beta: Any, Phi: Any) -> Any:
    """The effective number of parameters (PRML 3.91, for any Gaussian prior)."""
    ratios = np.linalg.eigvals(beta * S_0 @ Phi.T @ Phi).real  # lambda_i / alpha
    return np.sum(ratios / (1 + ratios))


def alpha_new(gamma: Any, m_N: Any, m_0: Any) -> Any:
    """The evidence's re-estimate of the prior precision alpha (PRML 3.92, about m_0)."""
    return gamma / np.sum((m_N - m_0) ** 2)


def beta_new(gamma: Any, m_N: Any, Phi: Any, t: Any, N: Any) -> Any:
    """The evidence's re-estimate of the noise precision beta (PRML 3.95)."""
    return (N - gamma) / np.sum((t - Phi @ m_N) ** 2)


def leverage(S_N: Any, beta: Any, Phi: Any) -> Any:
    """The N diagonal entries of the hat matrix, beta Phi S_N Phi^T."""
    return beta * np.diag(Phi @ S_N @ Phi.T)


def log_loo(leverage: Any, m_N: Any, beta: Any, Phi: Any, t: Any) -> Any:
    """ln p(t_n | the other targets), for each of the N points."""
    error, precision = (t - Phi @ m_N) / (1 - leverage), beta * (1 - leverage)
    return (np.log(precision / (2 * np.pi)) - precision * error**2) / 2
