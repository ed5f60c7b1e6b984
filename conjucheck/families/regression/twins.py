"""The regression's closed forms beside their PyMC twins."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import pymc_models
from analytic import Gaussian, Predictive, cross_validation, regression
from conjucheck.arrays import Array
from conjucheck.case import Case, LeaveOneOut
from conjucheck.claims.symbols import Values

EQUATIONS = (
    r"p(w) = \mathcal{N}(w \mid m_0, S_0)",
    r"p(t \mid w) = \mathcal{N}(t \mid \Phi w, \beta^{-1} I)",
    r"S_N^{-1} = S_0^{-1} + \beta \Phi^T \Phi",
    r"m_N = S_N (S_0^{-1} m_0 + \beta \Phi^T t)",
    r"\sigma_N^2(x) = \frac{1}{\beta} + \phi(x)^T S_N \phi(x)",
    r"p(t) = \mathcal{N}(t \mid \Phi m_0, \beta^{-1} I + \Phi S_0 \Phi^T)",
)
_FLAT = (
    r"p(w) \propto 1",
    EQUATIONS[1],
    r"w_\mathrm{ML} = (\Phi^T \Phi)^{-1} \Phi^T t",
    r"S_N^{-1} = \beta \Phi^T \Phi",
    EQUATIONS[4],
)
_WEIGHTED = (
    EQUATIONS[0],
    r"p(t \mid w) = \mathcal{N}(t \mid \Phi w, B^{-1}), \quad B = \mathrm{diag}(\beta_n)",
    r"S_N^{-1} = S_0^{-1} + \Phi^T B \Phi",
    r"m_N = S_N (S_0^{-1} m_0 + \Phi^T B t)",
    r"\sigma_N^2(x) = \frac{1}{\beta(x)} + \phi(x)^T S_N \phi(x)",
    r"p(t) = \mathcal{N}(t \mid \Phi m_0, B^{-1} + \Phi S_0 \Phi^T)",
)


def twin(
    Phi: Array,
    t: Array,
    Phi_new: Array | None,
    prior: Gaussian | None,
    beta: float | Array,
    beta_new: Array | None = None,
) -> Any:
    noise = {"noise_precision": beta, "Phi_new": Phi_new, "noise_precision_new": beta_new}
    if prior is None:
        return pymc_models.regression.build_flat(Phi, t, **noise)
    return pymc_models.regression.build(
        Phi, t, prior_mean=prior.mean, prior_covariance=prior.covariance, **noise
    )


def case(
    Phi: Array,
    t: Array,
    Phi_new: Array,
    prior: Gaussian | None,
    beta: float | Array,
    beta_new: Array | None = None,
) -> Case:
    """With no `prior`, the flat one. With a `beta` for each point, the new ones have `beta_new`."""
    if prior is None:
        posterior, evidence = regression.flat_posterior(Phi, t, noise_precision=beta), None
    else:
        posterior = regression.posterior(Phi, t, prior=prior, noise_precision=beta)
        evidence = regression.log_evidence(Phi, t, prior=prior, noise_precision=beta)
    new = regression.predictive(
        Phi_new, posterior, noise_precision=beta if beta_new is None else beta_new
    )
    return Case(
        equations=_FLAT if prior is None else _WEIGHTED if np.ndim(beta) else EQUATIONS,
        model=twin(Phi, t, Phi_new, prior, beta, beta_new),
        posterior={"w": posterior},
        predictive={"t_new": new},
        log_evidence=evidence,
        leave_one_out=partial(_leave_one_out, Phi, t, prior, beta),
        symbols={} if prior else {"w": ("w_ML", "S_N")},
    )


def _leave_one_out(
    Phi: Array, t: Array, prior: Gaussian | None, beta: float | Array
) -> LeaveOneOut:
    def without(n: int) -> dict[str, Gaussian]:
        data = np.delete(Phi, n, axis=0), np.delete(t, n)
        rest = np.delete(beta, n) if np.ndim(beta) else beta
        if prior is None:
            return {"w": regression.flat_posterior(*data, noise_precision=rest)}
        return {"w": regression.posterior(*data, prior=prior, noise_precision=rest)}

    exact = cross_validation.leave_one_out(Phi, t, prior=prior or "flat", noise_precision=beta)
    return LeaveOneOut(
        twin=lambda rows: twin(
            Phi[rows], t[rows], None, prior, np.broadcast_to(beta, len(t))[rows]
        ),
        log_density=exact.log_density,
        without=without,
    )


def claimed_weights(v: Values, mean: Array | None = None) -> Gaussian:
    """N(m_N, S_N), by its precision where only that is claimed."""
    mean = v["m_N"] if mean is None else mean
    if _by_precision(v):
        return Gaussian.from_precision(mean=mean, precision=v["S_N_inv"])
    return Gaussian(mean=mean, covariance=v["S_N"])


def _by_precision(v: Values) -> bool:
    return "S_N_inv" in v.claimed and "S_N" not in v.claimed


def cases(v: Values) -> tuple[Case, ...]:
    problem = (v["Phi"], v["t"], v["phi"][None])
    main = replace(
        case(*problem, v["_prior"], v["beta"]),
        posterior={"w": claimed_weights(v)},
        predictive={
            "t_new": Predictive(
                mean=np.atleast_1d(v["predictive_mean"]),
                noise_variance=0.0,
                weight_variance=np.atleast_1d(v["sigma2_N"]),
            )
        },
        log_evidence=float(v["log_evidence"]),
        symbols={"w": ("m_N", "S_N_inv" if _by_precision(v) else "S_N")},
    )
    if "w_ML" not in v.claimed:
        return (main,)
    flat = case(*problem, None, v["beta"])
    claim = Gaussian(mean=v["w_ML"], covariance=flat.posterior["w"].covariance)
    return main, replace(flat, posterior={"w": claim}, predictive={})
