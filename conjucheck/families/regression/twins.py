"""The regression's closed forms beside their PyMC twins."""

from dataclasses import replace

import numpy as np

import pymc_models
from analytic import Gaussian, Predictive, regression
from conjucheck.arrays import Array
from conjucheck.case import Case
from conjucheck.claims.symbols import Values


def case(Phi: Array, t: Array, Phi_new: Array, prior: Gaussian | None, beta: float) -> Case:
    """With no `prior`, the flat one."""
    if prior is None:
        posterior = regression.flat_posterior(Phi, t, noise_precision=beta)
        model = pymc_models.regression.build_flat(Phi, t, noise_precision=beta, Phi_new=Phi_new)
        evidence = None
    else:
        posterior = regression.posterior(Phi, t, prior=prior, noise_precision=beta)
        evidence = regression.log_evidence(Phi, t, prior=prior, noise_precision=beta)
        model = pymc_models.regression.build(
            Phi,
            t,
            prior_mean=prior.mean,
            prior_covariance=prior.covariance,
            noise_precision=beta,
            Phi_new=Phi_new,
        )
    return Case(
        model=model,
        posterior={"w": posterior},
        predictive={"t_new": regression.predictive(Phi_new, posterior, noise_precision=beta)},
        log_evidence=evidence,
        symbols={} if prior else {"w": ("w_ML", "S_N")},
    )


def cases(v: Values) -> tuple[Case, ...]:
    problem = (v["Phi"], v["t"], v["phi"][None])
    inverse = "S_N_inv" in v.claimed and "S_N" not in v.claimed
    main = replace(
        case(*problem, v["_prior"], v["beta"]),
        posterior={
            "w": Gaussian.from_precision(mean=v["m_N"], precision=v["S_N_inv"])
            if inverse
            else Gaussian(mean=v["m_N"], covariance=v["S_N"])
        },
        predictive={
            "t_new": Predictive(
                mean=np.atleast_1d(v["predictive_mean"]),
                noise_variance=0.0,
                weight_variance=np.atleast_1d(v["sigma2_N"]),
            )
        },
        log_evidence=float(v["log_evidence"]),
        symbols={"w": ("m_N", "S_N_inv" if inverse else "S_N")},
    )
    if "w_ML" not in v.claimed:
        return (main,)
    flat = case(*problem, None, v["beta"])
    claim = Gaussian(mean=v["w_ML"], covariance=flat.posterior["w"].covariance)
    return main, replace(flat, posterior={"w": claim}, predictive={})
