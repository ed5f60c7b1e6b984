"""The slips that people make in the regression's formulas."""

import numpy as np
from numpy.linalg import inv, slogdet, solve

from conjucheck.arrays import Array
from conjucheck.claims.symbols import Function, Mistake
from conjucheck.families.regression import textbook

_LOG_2PI = np.log(2 * np.pi)
_BETA: dict[str, Function] = {
    "beta is dropped, or taken to be 1": lambda: 1.0,
    "beta is doubled": lambda beta: 2 * beta,
    "beta is halved": lambda beta: beta / 2,
    "beta is applied twice": lambda beta: beta**2,
    "beta is inverted, as if it were the noise variance": lambda beta: 1 / beta,
    "beta is taken for the noise sd": lambda beta: beta**-2.0,
}
PRIOR_SLIPS: dict[str, Function] = {
    "the prior precision is written as I": lambda M: np.eye(M),
    "S_0 stands for its inverse, or I / alpha for alpha I": lambda S_0: inv(S_0),
    "only the diagonal of S_0 is used": lambda S_0: np.diag(np.diag(S_0)),
}


def _reached(S_N: Array, Phi: Array) -> Array:
    """S_N within the directions that the data reach."""
    V = np.linalg.svd(Phi, full_matrices=False).Vh.T
    return np.asarray(V @ inv(V.T @ inv(S_N) @ V) @ V.T)


def uncentred(Phi: Array, t: Array, phi: Array, m_0: Array, S_0: Array, beta: float) -> float:
    centred = Phi - np.r_[0, Phi[:, 1:].mean(axis=0)]
    precision = inv(S_0) + beta * centred.T @ centred
    return float(phi @ solve(precision, solve(S_0, m_0) + beta * centred.T @ t))


def _swapped_quadratic(log_evidence: float, m_N: Array, S_N: Array) -> float:
    return float(log_evidence + m_N @ (S_N - inv(S_N)) @ m_N / 2)


def _log_normal(error: Array, variance: Array | float) -> Array:
    return np.asarray(-(_LOG_2PI + np.log(variance) + error**2 / variance) / 2)


# These two groups hold whether or not the noise is known.
COVARIANCE_MISTAKES = (
    Mistake("S_N", "the precision is returned as the covariance", lambda S_N_inv: S_N_inv),
    Mistake("S_N", "the precision is inverted entry by entry", lambda S_N_inv: 1 / S_N_inv),
    Mistake("S_N", "a reduced SVD drops the directions that the data do not reach", _reached),
)
EVIDENCE_MISTAKES = (
    Mistake(
        "log_evidence",
        "the log determinant has the wrong sign",
        lambda log_evidence, S_N: log_evidence - slogdet(S_N)[1],
    ),
    Mistake(
        "log_evidence",
        "M stands for N before ln(2 pi)",
        lambda log_evidence, N, M: log_evidence + (N - M) / 2 * _LOG_2PI,
    ),
    Mistake(
        "log_evidence",
        "the prior's determinant, M/2 ln(alpha), is dropped",
        lambda log_evidence, S_0: log_evidence + slogdet(S_0)[1] / 2,
    ),
)

MISTAKES = (
    Mistake("phi_0", "phi_0 is 0; it must be 1 for w_0 to be the bias", lambda: 0.0),
    Mistake(
        "w_ML",
        "t is missing, which leaves the pseudo-inverse",
        lambda pseudo_inverse: pseudo_inverse,
    ),
    Mistake("w_ML", "the inverse is missing", lambda Phi, t: Phi.T @ Phi @ Phi.T @ t),
    Mistake(
        "w_ML",
        "Phi Phi^T stands for Phi^T Phi",
        lambda Phi, t: np.linalg.pinv(Phi @ Phi.T) @ Phi.T @ t,
    ),
    Mistake("beta_ML", "this is the variance, 1 / beta_ML", lambda beta_ML: 1 / beta_ML),
    Mistake("beta_ML", "N - M stands for N", lambda beta_ML, N, M: beta_ML * (N - M) / N),
    Mistake("E_D", "the factor 1/2 is missing", lambda E_D: 2 * E_D),
    Mistake("E_D_gradient", "the sign is reversed", lambda E_D_gradient: -E_D_gradient),
    *(
        Mistake(quantity, slip, formula, misread)
        for quantity in ("S_N_inv", "m_N")
        for misread, slips in (("beta", _BETA), ("S_0", PRIOR_SLIPS))
        for slip, formula in slips.items()
    ),
    Mistake("S_N_inv", "the prior precision is dropped", lambda beta, Phi: beta * Phi.T @ Phi),
    Mistake(
        "S_N_inv",
        "a minus stands for the plus in the precision",
        lambda S_0_inv, beta, Phi: S_0_inv - beta * Phi.T @ Phi,
    ),
    Mistake(
        "S_N_inv",
        "Phi Phi^T stands for Phi^T Phi",
        lambda S_0_inv, beta, Phi: S_0_inv + beta * Phi @ Phi.T,
    ),
    Mistake(
        "S_N_inv",
        "an inner product phi^T phi stands for the outer product phi phi^T",
        lambda S_0_inv, beta, Phi: S_0_inv + beta * np.sum(Phi**2),
    ),
    Mistake(
        "S_N_inv",
        "x_N stands for x_n inside the sum, so the last point is used N times",
        lambda S_0_inv, beta, Phi, N: S_0_inv + beta * N * np.outer(Phi[-1], Phi[-1]),
    ),
    Mistake(
        "S_N_inv",
        "a bracket is misplaced, so beta multiplies the prior precision too",
        lambda S_0_inv, beta, Phi: beta * (S_0_inv + Phi.T @ Phi),
    ),
    *COVARIANCE_MISTAKES,
    Mistake(
        "m_N",
        "the prior term S_0^-1 m_0 is dropped",
        lambda S_N, beta, Phi, t: beta * S_N @ Phi.T @ t,
    ),
    Mistake(
        "m_N",
        "m_0 is dropped from the prior term, which leaves a matrix",
        lambda S_N, S_0_inv, beta, Phi, t: S_N @ (S_0_inv + beta * Phi.T @ t),
    ),
    Mistake(
        "m_N",
        "m_0 is dropped from the prior term, which leaves a matrix",
        lambda S_N, S_0_inv, beta, Phi, t: S_N @ (S_0_inv + beta * (Phi.T @ t)[:, None]),
    ),
    Mistake(
        "m_N",
        "a bracket closes late, so S_0^-1 multiplies the data term too",
        lambda S_N, S_0_inv, m_0, beta, Phi, t: S_N @ S_0_inv @ (m_0 + beta * Phi.T @ t),
    ),
    Mistake(
        "m_N",
        "a bracket closes early, so S_N does not multiply the data term",
        lambda S_N, S_0_inv, m_0, beta, Phi, t: S_N @ S_0_inv @ m_0 + beta * Phi.T @ t,
    ),
    Mistake(
        "m_N",
        "x_N stands for x_n inside the sum, so the last point is used N times",
        lambda S_N, S_0_inv, m_0, beta, Phi, t: S_N @ (S_0_inv @ m_0 + beta * Phi[-1] * t.sum()),
    ),
    Mistake("m_N", "S_N^-1 stands for S_N", lambda S_N_inv: S_N_inv, misread="S_N"),
    Mistake(
        "predictive_mean", "the inputs are centred in the fit and not in the prediction", uncentred
    ),
    Mistake(
        "predictive_mean",
        "the inputs are centred in the fit and not in the prediction",
        lambda m_N, phi, Phi: m_N @ (phi + np.r_[0, Phi[:, 1:].mean(axis=0)]),
    ),
    Mistake("predictive_mean", "w_ML stands for m_N", lambda w_ML: w_ML, misread="m_N"),
    Mistake("sigma2_N", "the noise variance 1 / beta is missing", lambda phi, S_N: phi @ S_N @ phi),
    Mistake("sigma2_N", "beta stands for 1 / beta", lambda phi, S_N, beta: beta + phi @ S_N @ phi),
    Mistake("sigma2_N", "1 stands for 1 / beta", lambda phi, S_N: 1 + phi @ S_N @ phi),
    Mistake(
        "sigma2_N",
        "the noise sd stands for the noise variance",
        lambda phi, S_N, beta: beta**-0.5 + phi @ S_N @ phi,
    ),
    Mistake("sigma2_N", "this is the sd, the root of the variance", lambda sigma2_N: sigma2_N**0.5),
    Mistake("sigma2_N", "the root is taken twice", lambda sigma2_N: sigma2_N**0.25),
    Mistake("sigma2_N", "S_N^-1 stands for S_N", lambda S_N_inv: S_N_inv, misread="S_N"),
    Mistake("sigma2_N", "S_0 stands for S_N", lambda S_0: S_0, misread="S_N"),
    Mistake(
        "sigma2_N",
        "an outer product stands for the inner product",
        lambda phi, S_N, beta: 1 / beta + np.outer(phi, S_N @ phi),
    ),
    *EVIDENCE_MISTAKES,
    Mistake(
        "log_evidence",
        "M stands for N before ln(beta)",
        lambda log_evidence, N, M, beta: log_evidence + (M - N) / 2 * np.log(beta),
    ),
    Mistake("log_evidence", "S_N stands for its inverse in the quadratic", _swapped_quadratic),
    Mistake("kernel", "beta is dropped, or taken to be 1", lambda kernel, beta: kernel / beta),
    Mistake("kernel", "S_N^-1 stands for S_N", lambda S_N_inv: S_N_inv, misread="S_N"),
    Mistake(
        "gamma",
        "the eigenvalues are those of Phi^T Phi, without beta",
        lambda S_0, Phi: textbook.gamma(S_0, 1.0, Phi),
    ),
    Mistake(
        "gamma",
        "alpha stands for lambda_i in the numerator, which gives M - gamma",
        lambda gamma, M: M - gamma,
    ),
    Mistake(
        "alpha_new",
        "M stands for gamma, as it may only where N >> M",
        lambda alpha_new, gamma, M: alpha_new * M / gamma,
    ),
    Mistake("alpha_new", "this is the variance, 1 / alpha", lambda alpha_new: 1 / alpha_new),
    Mistake(
        "beta_new", "N stands for N - gamma", lambda beta_new, gamma, N: beta_new * N / (N - gamma)
    ),
    Mistake("beta_new", "this is the variance, 1 / beta", lambda beta_new: 1 / beta_new),
    Mistake(
        "leverage", "beta is dropped, or taken to be 1", lambda leverage, beta: leverage / beta
    ),
    Mistake(
        "log_loo",
        "the point is not left out: this is its density under the fit to all the data",
        lambda Phi, t, m_N, beta, leverage: _log_normal(t - Phi @ m_N, (1 + leverage) / beta),
    ),
    Mistake(
        "log_loo",
        "the residual is not divided by 1 - leverage",
        lambda Phi, t, m_N, beta, leverage: _log_normal(t - Phi @ m_N, 1 / beta / (1 - leverage)),
    ),
    Mistake(
        "log_loo",
        "the variance is the noise's alone, not divided by 1 - leverage",
        lambda Phi, t, m_N, beta, leverage: _log_normal((t - Phi @ m_N) / (1 - leverage), 1 / beta),
    ),
)
