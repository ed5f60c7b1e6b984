"""The faults that people's regression models and samplers have."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from analytic import Gaussian, basis, regression
from conjucheck.arrays import Array
from conjucheck.case import Case
from conjucheck.families.record import ModelFault, SamplerFault
from conjucheck.families.regression import twins

_BETA = 25.0
_PRIOR = Gaussian(mean=[1.0, -2.0], covariance=[[2.0, 0.9], [0.9, 0.5]])
_X = np.linspace(0.2, 1.7, 20)
_PHI, _T = basis.linear(_X), 0.4 - 0.9 * _X + 0.2 * np.sin(17 * _X)


def _right() -> Case:
    return replace(twins.case(_PHI, _T, _PHI[:1], _PRIOR, _BETA), predictive={}, log_evidence=None)


def _with(likelihood: Callable[[Any, Any], object], covariance_as: str = "cov") -> Case:
    import pymc as pm

    with pm.Model(model=None) as model:
        w = pm.MvNormal("w", mu=_PRIOR.mean, **{covariance_as: _PRIOR.covariance})
        likelihood(pm, pm.math.dot(_PHI, w))
    posterior = regression.posterior(_PHI, _T, prior=_PRIOR, noise_precision=_BETA)
    return Case(model=model, posterior={"w": posterior})


def _noise_with_a_scale_for_its_rate() -> Case:
    import pymc as pm
    from scipy import stats

    shape, rate, residuals = 2.0, 4.0, _T - _T.mean()
    with pm.Model(model=None) as model:
        tau = pm.Gamma("tau", alpha=shape, beta=1 / rate)
        pm.Normal("t", 0.0, tau=tau, observed=residuals)
    claim = stats.gamma(shape + len(_T) / 2, scale=1 / (rate + residuals @ residuals / 2))
    return Case(model=model, posterior={"tau": claim})


MODEL_FAULTS = (
    ModelFault(
        "the noise precision is passed as sigma",
        "a precision was passed as sigma",
        partial(_with, lambda pm, mean: pm.Normal("t", mean, sigma=_BETA, observed=_T)),
    ),
    ModelFault(
        "the noise variance is passed as sigma",
        "a variance was passed as sigma",
        partial(_with, lambda pm, mean: pm.Normal("t", mean, sigma=1 / _BETA, observed=_T)),
    ),
    ModelFault(
        "the prior covariance is passed as tau",
        "a covariance was passed as tau",
        partial(_with, lambda pm, mean: pm.Normal("t", mean, tau=_BETA, observed=_T), "tau"),
    ),
    ModelFault(
        "a Gamma's rate is passed as a scale", "rate and scale", _noise_with_a_scale_for_its_rate
    ),
    ModelFault(
        "targets of shape (N, 1) meet means of shape (N,) inside a potential",
        "(N, 1) against (N,)",
        partial(_with, lambda pm, mean: pm.Potential("t", -_BETA / 2 * (_T[:, None] - mean) ** 2)),
    ),
    ModelFault(
        "the likelihood is left out", "no likelihood", partial(_with, lambda pm, mean: None)
    ),
)


def _posterior(case: Case) -> Gaussian:
    posterior: Gaussian = case.posterior["w"]
    return posterior


def _shrunk(x: Array, case: Case, rng: np.random.Generator) -> Array:
    return x - 0.05 * (x - _posterior(case).mean)


def _not_transposed(x: Array, case: Case, rng: np.random.Generator) -> Array:
    claim = _posterior(case)
    return np.asarray(claim.mean + claim.whiten(x) @ np.linalg.inv(claim.precision_factor))


def _one_mean_off(x: Array, case: Case, rng: np.random.Generator) -> Array:
    return np.asarray(x + np.array([0, 0.05]) * _posterior(case).sd)


def _heavy_tailed(x: Array, case: Case, rng: np.random.Generator) -> Array:
    return _posterior(case).unwhiten(rng.standard_t(5, x.shape) * np.sqrt(3 / 5))


SAMPLER_FAULTS = (
    SamplerFault(
        "the draws follow the prior",
        "follow the prior",
        _right,
        lambda x, case, rng: _PRIOR.unwhiten(_posterior(case).whiten(x)),
    ),
    SamplerFault("the means are right and the sds 5% low", "all smaller", _right, _shrunk),
    SamplerFault("a Cholesky factor is not transposed", "not transposed", _right, _not_transposed),
    SamplerFault(
        "the marginals are right and the dependence wrong",
        "dependence between them is wrong",
        _right,
        lambda x, case, rng: rng.permuted(x, axis=1),
    ),
    SamplerFault("one coordinate's mean is off", "One coordinate's mean", _right, _one_mean_off),
    SamplerFault(
        "the mean and variance are right and the tails wrong", "tails", _right, _heavy_tailed
    ),
)
