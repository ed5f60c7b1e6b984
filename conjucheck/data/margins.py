"""A regression's posterior, one number at a time: each weight, and each new target."""

import math
from typing import NamedTuple

import numpy as np

import analytic
from analytic import NormalGamma, Predictive, StudentTMargins
from analytic.arrays import Array
from conjucheck.data.regression import Regression
from conjucheck.estimates import MASS


class Margins(NamedTuple):
    mean: Array
    scale: Array
    sd: Array
    lower: Array
    upper: Array


def weights(regression: Regression) -> Margins:
    posterior = regression.posterior
    if isinstance(posterior, NormalGamma):
        return _of(posterior.marginal.margins)
    if regression.exact_fit:
        return _exact(regression, posterior.mean)
    return _of(
        Predictive(mean=posterior.mean, noise_variance=0, weight_variance=posterior.variance)
    )


def targets(regression: Regression, Phi: Array, Phi_low: Array | None) -> Margins:
    posterior = regression.posterior
    if isinstance(posterior, NormalGamma):
        return _of(analytic.unknown_noise.predictive(Phi, posterior, Phi_low=Phi_low))
    predictive = analytic.regression.predictive(
        Phi, posterior, noise_precision=regression.noise_precision or 1.0, Phi_low=Phi_low
    )
    return _exact(regression, predictive.mean) if regression.exact_fit else _of(predictive)


def _of(law: Predictive | StudentTMargins) -> Margins:
    scale = law.scale if isinstance(law, StudentTMargins) else law.sd
    return Margins(law.mean, scale, law.sd, *law.interval(MASS))


def _exact(regression: Regression, mean: Array) -> Margins:
    """Spare rows with no residual show that there is no noise. With none to spare, who knows."""
    spread = np.full_like(mean, 0 if regression.rows > len(regression.terms) else math.nan)
    return Margins(mean, spread, spread, mean - spread, mean + spread)
