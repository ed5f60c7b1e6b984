"""The closed forms beside their PyMC twins, claimed so that Bayes' rule tests every one."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import linalg

import pymc_models
from analytic import (
    Gamma,
    Gaussian,
    NormalGamma,
    StudentT,
    cross_validation,
    regression,
    unknown_noise,
)
from conjucheck.arrays import Array
from conjucheck.case import Case, LeaveOneOut
from conjucheck.claims.symbols import Values
from conjucheck.families.regression.twins import claimed_weights


def twin(Phi: Array, t: Array, Phi_new: Array | None, prior: unknown_noise.Prior) -> Any:
    if isinstance(prior, str):
        return pymc_models.unknown_noise.build_improper(Phi, t, prior=prior, Phi_new=Phi_new)
    return pymc_models.unknown_noise.build(
        Phi,
        t,
        prior_mean=prior.weights.mean,
        prior_covariance=prior.weights.covariance,
        prior_shape=prior.shape,
        prior_rate=prior.rate,
        Phi_new=Phi_new,
    )


def case(Phi: Array, t: Array, Phi_new: Array, prior: unknown_noise.Prior) -> Case:
    """`prior` is a `NormalGamma`, "reference" or "flat-sigma"."""
    posterior = unknown_noise.posterior(Phi, t, prior=prior)
    evidence = None if isinstance(prior, str) else unknown_noise.log_evidence(Phi, t, prior=prior)
    return Case(
        equations=_improper(prior) if isinstance(prior, str) else (),
        model=twin(Phi, t, Phi_new, prior),
        posterior=factors(posterior),
        marginals={"w": posterior.marginal},
        conditionals={"tau": lambda w: _noise_given(posterior, posterior.weights.whiten(w))},
        predictive={"t_new": unknown_noise.joint_predictive(Phi_new, posterior)},
        updated={"t_new": _updated(posterior, Phi_new)},
        log_evidence=evidence,
        leave_one_out=partial(_leave_one_out, Phi, t, prior),
    )


def _improper(prior: str) -> tuple[str, ...]:
    density, dof = (r"1 / \sigma", "N - M") if prior == "reference" else ("1", "N - M - 1")
    return (
        rf"p(w, \sigma) \propto {density}, \quad \tau = \sigma^{{-2}}",
        r"p(t \mid w, \tau) = \mathcal{N}(t \mid \Phi w, \tau^{-1} I)",
        r"S_N^{-1} = \Phi^T \Phi, \quad m_N = S_N \Phi^T t",
        rf"a_N = \frac{{{dof}}}{{2}}, \quad b_N = \frac{{1}}{{2}} \|t - \Phi m_N\|^2",
        r"p(w \mid \tau, t) = \mathcal{N}(w \mid m_N, \tau^{-1} S_N)",
        r"p(\tau \mid t) = \mathrm{Gam}(\tau \mid a_N, b_N)",
    )


def _leave_one_out(Phi: Array, t: Array, prior: unknown_noise.Prior) -> LeaveOneOut:
    def without(n: int) -> dict[str, Any]:
        rest = np.delete(Phi, n, axis=0), np.delete(t, n)
        return factors(unknown_noise.posterior(*rest, prior=prior))

    exact = cross_validation.leave_one_out(Phi, t, prior=prior)
    return LeaveOneOut(
        twin=lambda rows: twin(Phi[rows], t[rows], None, prior),
        log_density=exact.log_density,
        without=without,
    )


def factors(posterior: NormalGamma) -> dict[str, Any]:
    """p(tau) p(w | tau)."""
    from conjucheck.claims.laws import Normal  # slow to import

    weights = posterior.weights
    return {
        "tau": posterior.noise_precision,
        "w": lambda tau: Normal(weights, (weights.size,), scale=tau**-0.5),
    }


def cases(v: Values) -> tuple[Case, ...]:
    problem = (v["Phi"], v["t"], v["phi"][None])
    claimed = NormalGamma(weights=claimed_weights(v), shape=v["a_N"], rate=v["b_N"])
    new = Gaussian(mean=v["predictive_mean"], covariance=v["predictive_scale2"])
    made = [
        replace(
            case(*problem, v["_prior"]),
            posterior=factors(claimed),
            marginals={
                "w": StudentT(core=Gaussian(mean=v["m_N"], covariance=v["w_scale2"]), dof=v["dof"])
            },
            predictive={"t_new": StudentT(core=new, dof=v["dof"])},
            log_evidence=float(v["log_evidence"]),
        )
    ]
    if {"dof_reference", "std_error"} & set(v.claimed):
        made.append(_with_marginal(case(*problem, "reference"), v["dof_reference"], v["std_error"]))
    if "dof_flat_sigma" in v.claimed:
        flat = case(*problem, "flat-sigma")
        made.append(_with_marginal(flat, v["dof_flat_sigma"], flat.marginals["w"].scale))
    return tuple(made)


def _with_marginal(right: Case, dof: float, scale: Array) -> Case:
    core = right.marginals["w"].core
    stretch = scale / core.sd
    claim = Gaussian(mean=core.mean, covariance=core.covariance * np.outer(stretch, stretch))
    return replace(right, marginals={"w": StudentT(core=claim, dof=dof)}, predictive={}, updated={})


def _noise_given(posterior: NormalGamma, z: Array) -> Gamma:
    """tau, once values are seen that whiten to z at tau = 1."""
    return Gamma(
        shape=posterior.shape + z.shape[-1] / 2, rate=posterior.rate + np.sum(z**2, -1) / 2
    )


def _updated(posterior: NormalGamma, Phi_new: Array) -> dict[str, Any]:
    """The posterior once t_new is seen too. Its mean is linear in t_new."""
    from conjucheck.claims.laws import Normal, Shifted  # slow to import

    new = regression.joint_predictive(Phi_new, posterior.weights, noise_precision=1.0)
    after = regression.posterior(Phi_new, new.mean, prior=posterior.weights, noise_precision=1.0)
    gain = linalg.cho_solve((after.precision_factor, False), np.transpose(Phi_new))
    return {
        "tau": lambda t_new: _noise_given(posterior, new.whiten(t_new)),
        "w": lambda t_new, tau: Shifted(
            Normal(after, (after.size,), scale=tau**-0.5), (t_new - new.mean) @ gain.T
        ),
    }
