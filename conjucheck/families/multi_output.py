"""Linear regression with several outputs and known noise (PRML 3.1.5)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

import pymc_models
from analytic import MatrixGaussian, basis, multi_output
from conjucheck.arrays import Array
from conjucheck.case import Case
from conjucheck.claims.symbols import Mistake, Prior, Symbol, Symbols, Values, quantity
from conjucheck.families import awkward
from conjucheck.families.record import Example, Family, Notation, rows_of
from conjucheck.families.regression import mistakes, symbols, textbook
from conjucheck.families.regression.twins import claimed_weights


def W_ML(Phi: Any, T: Any) -> Any:
    """The least-squares weights, M x K (PRML 3.34)."""
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ T)


def m_N(S_N: Any, S_0: Any, m_0: Any, beta: Any, Phi: Any, T: Any) -> Any:
    """The posterior mean, M x K: PRML 3.50 for each column."""
    return S_N @ (np.linalg.solve(S_0, m_0) + beta * Phi.T @ T)


def predictive_mean(m_N: Any, phi: Any) -> Any:
    """The K predictive means at the new input."""
    return m_N.T @ phi


def log_evidence(m_N: Any, S_N: Any, m_0: Any, S_0: Any, beta: Any, Phi: Any, T: Any) -> Any:
    """ln p(T): PRML 3.86, summed over the outputs."""
    N, K = T.shape
    shift = m_N - m_0
    misfit = beta * np.sum((T - Phi @ m_N) ** 2) + np.sum(shift * np.linalg.solve(S_0, shift))
    shrinkage = np.linalg.slogdet(S_N)[1] - np.linalg.slogdet(S_0)[1]
    return (N * K * np.log(beta / (2 * np.pi)) - misfit + K * shrinkage) / 2


SYMBOLS = Symbols(
    *(symbols.SYMBOLS[name] for name in ("Phi", "phi", "N", "M", "alpha", "beta")),
    Symbol("T", "The targets, N x K", aliases=("t", "Y", "targets")),
    Symbol("K", "The number of outputs"),
    Symbol("m_0", "The prior mean, M x K", aliases=("M_0", "W_0", "prior_mean")),
    Symbol("S_0", "The prior covariance of each output's weights", aliases=("Sigma_0", "V_0")),
    Symbol("S_0_inv", "The prior precision", lambda _prior: _prior.columns[0].precision),
    Symbol("_prior", value=lambda m_0, S_0: MatrixGaussian(mean=m_0, covariance=S_0)),
    Symbol("_given", value=lambda _prior, beta: {"prior": _prior, "noise_precision": beta}),
    Symbol("_posterior", value=lambda Phi, T, _given: multi_output.posterior(Phi, T, **_given)),
    Symbol(
        "_predictive",
        value=lambda phi, _posterior, beta: multi_output.joint_predictive(
            phi[None], _posterior, noise_precision=beta
        ),
    ),
    quantity(W_ML, lambda Phi, T: multi_output.weights(Phi, T), "w_ML"),
    quantity(textbook.S_N_inv, lambda _posterior: _posterior.columns[0].precision),
    quantity(textbook.S_N, lambda _posterior: _posterior.covariance, "Sigma_N", "V_N"),
    quantity(m_N, lambda _posterior: _posterior.mean, "M_N", "W_N", "posterior_mean"),
    quantity(predictive_mean, lambda _predictive: _predictive.mean[0], "pred_mean"),
    quantity(textbook.sigma2_N, lambda _predictive: _predictive.covariance[0, 0], "pred_var"),
    quantity(log_evidence, lambda Phi, T, _given: multi_output.log_evidence(Phi, T, **_given)),
)

MISTAKES = (
    Mistake(
        "W_ML", "T is missing, which leaves the pseudo-inverse", lambda Phi: np.linalg.pinv(Phi)
    ),
    Mistake("W_ML", "it is transposed; W is M x K", lambda W_ML: W_ML.T),
    # These do not involve the targets, and so are the same for any number of outputs.
    *(m for m in mistakes.MISTAKES if m.quantity in ("S_N_inv", "S_N", "sigma2_N")),
    *(m for m in mistakes.MISTAKES if m.quantity == "m_N" and m.misread),
    Mistake(
        "S_N_inv",
        "the data are counted once for each output",
        lambda S_0_inv, beta, Phi, K: S_0_inv + K * beta * Phi.T @ Phi,
    ),
    Mistake(
        "m_N",
        "the prior term S_0^-1 m_0 is dropped",
        lambda S_N, beta, Phi, T: beta * S_N @ Phi.T @ T,
    ),
    Mistake("m_N", "it is transposed; W is M x K", lambda m_N: m_N.T),
    Mistake("predictive_mean", "W phi stands for W^T phi", lambda m_N, phi: m_N @ phi),
    Mistake(
        "log_evidence",
        "the determinants are counted once, and not once for each output",
        lambda log_evidence, S_N, S_0_inv, K: (
            log_evidence - (K - 1) / 2 * np.linalg.slogdet(S_N @ S_0_inv)[1]
        ),
    ),
    Mistake(
        "log_evidence",
        "N stands for N K before ln(beta / 2 pi)",
        lambda log_evidence, N, K, beta: (
            log_evidence - N * (K - 1) / 2 * np.log(beta / (2 * np.pi))
        ),
    ),
    Mistake(
        "log_evidence",
        "the log determinant has the wrong sign",
        lambda log_evidence, S_N, K: log_evidence - K * np.linalg.slogdet(S_N)[1],
    ),
)


def _problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for index, problem in enumerate(awkward.regressions(prior, rng)):
        Phi, K = problem["Phi"], 2 + index % 2  # K = M hides a transposition, and K != M shows it
        N, M = Phi.shape
        del problem["t"]
        yield problem | {
            "K": K,
            "T": np.round(Phi @ awkward.vector(rng, M, K) + awkward.vector(rng, N, K) / 2, 2),
            "m_0": np.zeros((M, K)) if prior.zero_mean else awkward.vector(rng, M, K),
            "beta": awkward.positive(rng, 0.3, 30),
        }


def case(Phi: Array, T: Array, Phi_new: Array, prior: MatrixGaussian, beta: float) -> Case:
    posterior = multi_output.posterior(Phi, T, prior=prior, noise_precision=beta)
    model = pymc_models.multi_output.build(
        Phi,
        T,
        prior_mean=prior.mean,
        prior_covariance=prior.covariance,
        noise_precision=beta,
        Phi_new=Phi_new,
    )
    return Case(
        model=model,
        posterior={"W": posterior},
        predictive={
            "t_new": multi_output.joint_predictive(Phi_new, posterior, noise_precision=beta)
        },
        log_evidence=multi_output.log_evidence(Phi, T, prior=prior, noise_precision=beta),
    )


def _cases(v: Values) -> tuple[Case]:
    S_N = claimed_weights(v, v["m_N"][:, 0]).covariance
    new = MatrixGaussian(mean=v["predictive_mean"][None], covariance=v["sigma2_N"])
    main = replace(
        case(v["Phi"], v["T"], v["phi"][None], v["_prior"], v["beta"]),
        posterior={"W": MatrixGaussian(mean=v["m_N"], covariance=S_N)},
        predictive={"t_new": new},
        log_evidence=float(v["log_evidence"]),
    )
    return (main,)


def _example() -> Case:
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 2, 12)
    T = np.column_stack([np.cos(x), np.sin(x)]) + rng.normal(0, 0.2, (12, 2))
    prior = MatrixGaussian(
        mean=[[1.0, 0.0], [0.0, 0.5], [-0.5, 0.0]],
        covariance=[[2.0, 0.6, 0.0], [0.6, 1.5, -0.4], [0.0, -0.4, 0.5]],
    )
    Phi, Phi_new = (basis.polynomial(each, degree=2) for each in (x, [0.0, 1.0, 2.5]))
    description = (
        "The two coordinates of 12 points on an arc, each a quadratic in the angle, under a "
        "correlated prior: beta = 25."
    )
    return replace(case(Phi, T, Phi_new, prior, 25.0), description=description)


FAMILY = Family(
    name="multi-output",
    title="Linear regression with several outputs",
    examples=(Example("multi-output", "Two outputs with one design matrix", _example),),
    symbols=SYMBOLS,
    problems=_problems,
    cases=_cases,
    mistakes=MISTAKES,
    rows=rows_of("N", "Phi", "T"),
    carry={"m_0": "m_N", "S_0": "S_N"},
    equations=(
        r"p(W) = \prod_k \mathcal{N}(w_k \mid m_{0k}, S_0)",
        r"p(T \mid W) = \prod_k \mathcal{N}(t_k \mid \Phi w_k, \beta^{-1} I)",
        r"S_N^{-1} = S_0^{-1} + \beta \Phi^T \Phi",
        r"m_N = S_N (S_0^{-1} m_0 + \beta \Phi^T T)",
        r"p(t_* \mid T) = \mathcal{N}(t_* \mid m_N^T \phi, (\beta^{-1} + \phi^T S_N \phi) I)",
        r"p(T) = \prod_k \mathcal{N}(t_k \mid \Phi m_{0k}, \beta^{-1} I + \Phi S_0 \Phi^T)",
    ),
    notation=(
        Notation("T", "T", "Y", pymc="`observed`", sklearn="`y`"),
        Notation("m_0", scipy="`mean` of `matrix_normal`", pymc="`mu` of `MatrixNormal`"),
        Notation("S_0", "S₀", scipy="`rowcov`", pymc="`rowcov`"),
        Notation("W_ML", "W_ML", sklearn="`coef_`, transposed"),
    ),
)
