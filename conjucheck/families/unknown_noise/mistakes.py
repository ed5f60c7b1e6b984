"""The slips that people make once the noise is unknown."""

import numpy as np
from numpy.linalg import inv
from scipy import special

from conjucheck.claims.symbols import Mistake
from conjucheck.families.regression.mistakes import (
    COVARIANCE_MISTAKES,
    EVIDENCE_MISTAKES,
    PRIOR_SLIPS,
    uncentred,
)

_AS_SCALE = "the rate b_N is taken for a scale"
_VARIANCE = "this is the variance, dof / (dof - 2) times the squared scale"
_SCALE = "this is the Student-t's scale, not its square"

MISTAKES = (
    *(
        Mistake(quantity, slip, formula, "S_0")
        for quantity in ("S_N_inv", "m_N")
        for slip, formula in PRIOR_SLIPS.items()
    ),
    Mistake("S_N_inv", "the prior precision is dropped", lambda Phi: Phi.T @ Phi),
    Mistake(
        "S_N_inv",
        "a minus stands for the plus in the precision",
        lambda S_0_inv, Phi: S_0_inv - Phi.T @ Phi,
    ),
    Mistake(
        "S_N_inv", "Phi Phi^T stands for Phi^T Phi", lambda S_0_inv, Phi: S_0_inv + Phi @ Phi.T
    ),
    Mistake(
        "S_N_inv",
        "a noise precision multiplies Phi^T Phi, as it does only where the noise is known",
        lambda S_0_inv, Phi, a_0, b_0: S_0_inv + a_0 / b_0 * Phi.T @ Phi,
    ),
    Mistake(
        "S_N_inv",
        "an inner product phi^T phi stands for the outer product phi phi^T",
        lambda S_0_inv, Phi: S_0_inv + np.sum(Phi**2),
    ),
    Mistake(
        "S_N_inv",
        "x_N stands for x_n inside the sum, so the last point is used N times",
        lambda S_0_inv, Phi, N: S_0_inv + N * np.outer(Phi[-1], Phi[-1]),
    ),
    *COVARIANCE_MISTAKES,
    Mistake(
        "m_N",
        "m_0 is dropped from the prior term, which leaves a matrix",
        lambda S_N, S_0_inv, Phi, t: S_N @ (S_0_inv + Phi.T @ t),
    ),
    Mistake("m_N", "the prior term S_0^-1 m_0 is dropped", lambda S_N, Phi, t: S_N @ Phi.T @ t),
    Mistake(
        "m_N",
        "a bracket closes late, so S_0^-1 multiplies the data term too",
        lambda S_N, S_0_inv, m_0, Phi, t: S_N @ S_0_inv @ (m_0 + Phi.T @ t),
    ),
    Mistake("a_N", "a_0 + N stands for a_0 + N / 2", lambda a_0, N: a_0 + N),
    Mistake(
        "a_N",
        "M / 2 is added, as it is only in the full conditional given w",
        lambda a_N, M: a_N + M / 2,
    ),
    Mistake(
        "a_N", "N - M stands for N, as it does only under a flat prior", lambda a_N, M: a_N - M / 2
    ),
    Mistake("b_N", "this is the Gamma's scale, 1 / b_N, and not its rate", lambda b_N: 1 / b_N),
    Mistake("b_N", "the rate b_0 is taken for a scale", lambda b_0: 1 / b_0, misread="b_0"),
    Mistake("b_N", "the factor 1/2 is missing", lambda b_N, b_0: 2 * b_N - b_0),
    Mistake(
        "b_N",
        "the prior's term, in m_N - m_0, is dropped",
        lambda b_0, Phi, t, m_N: b_0 + np.sum((t - Phi @ m_N) ** 2) / 2,
    ),
    Mistake(
        "b_N",
        "m_0^T S_0^-1 m_0 is dropped",
        lambda b_N, m_0, S_0_inv: b_N - m_0 @ S_0_inv @ m_0 / 2,
    ),
    Mistake(
        "b_N",
        "S_N stands for its inverse in the quadratic",
        lambda b_N, m_N, S_N: b_N + m_N @ (inv(S_N) - S_N) @ m_N / 2,
    ),
    Mistake("dof", "a_N stands for 2 a_N", lambda a_N: a_N),
    Mistake("w_scale2", "the factor b_N / a_N is missing", lambda S_N: S_N),
    Mistake("w_scale2", _AS_SCALE, lambda a_N, b_N, S_N: S_N / (a_N * b_N)),
    Mistake("w_scale2", _VARIANCE, lambda a_N, b_N, S_N: b_N / (a_N - 1) * S_N),
    Mistake(
        "predictive_mean",
        "the inputs are centred in the fit and not in the prediction",
        lambda Phi, t, phi, m_0, S_0: uncentred(Phi, t, phi, m_0, S_0, 1.0),
    ),
    Mistake("predictive_scale2", _SCALE, lambda predictive_scale2: predictive_scale2**0.5),
    Mistake(
        "predictive_scale2",
        "this is lambda, the reciprocal of the squared scale",
        lambda predictive_scale2: 1 / predictive_scale2,
    ),
    Mistake(
        "predictive_scale2",
        _VARIANCE,
        lambda predictive_scale2, a_N: predictive_scale2 * a_N / (a_N - 1),
    ),
    Mistake(
        "predictive_scale2", _AS_SCALE, lambda predictive_scale2, b_N: predictive_scale2 / b_N**2
    ),
    Mistake(
        "predictive_scale2",
        "a_N / b_N stands for b_N / a_N",
        lambda a_N, b_N, phi, S_N: a_N / b_N * (1 + phi @ S_N @ phi),
    ),
    Mistake(
        "predictive_scale2",
        "the noise's share, the 1, is missing",
        lambda phi, w_scale2: phi @ w_scale2 @ phi,
    ),
    *EVIDENCE_MISTAKES,
    Mistake(
        "log_evidence",
        "the Gamma prior's constant, b_0^a_0 / Gamma(a_0), is dropped",
        lambda log_evidence, a_0, b_0: log_evidence + special.gammaln(a_0) - a_0 * np.log(b_0),
    ),
    Mistake(
        "dof_reference",
        "N - M - 1 stands for N - M; it belongs to the prior flat in sigma",
        lambda N, M: N - M - 1,
    ),
    Mistake(
        "dof_flat_sigma",
        "N - M stands for N - M - 1; it belongs to the reference prior",
        lambda N, M: N - M,
    ),
    Mistake("std_error", "N stands for N - M", lambda N: N, misread="dof_reference"),
    Mistake("std_error", "the square root is missing", lambda std_error: std_error**2),
)
