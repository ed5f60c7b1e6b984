"""The built-in problems with unknown noise. All have four weights, to share compiled models."""

from functools import partial

import numpy as np

from analytic import Gaussian, NormalGamma, basis, unknown_noise
from conjucheck.case import Case
from conjucheck.families.record import Example
from conjucheck.families.regression import curves
from conjucheck.families.unknown_noise import twins

_SIGMOIDS = partial(basis.sigmoid, centres=[0.25, 0.5, 0.75], width=0.1)


def _case(description: str, expand: curves.Basis, N: int, prior: unknown_noise.Prior) -> Case:
    return curves.case(
        description,
        lambda x, t, x_new: twins.case(expand(x), t, expand(x_new), prior),
        curves.sine,
        N=N,
        span=(0, 1),
        beta=16.0,
    )


def _normal_gamma() -> Case:
    lags = np.abs(np.subtract.outer(np.arange(4), np.arange(4)))
    weights = Gaussian(mean=[0.5, 1.0, -2.0, 0.5], covariance=30 * 0.5**lags)
    return _case(
        "A bias and three sigmoids fitted to 12 points. The noise precision tau has a Gamma prior "
        "of shape 2 and rate 0.3; the weights' prior has mean (0.5, 1, -2, 0.5) and covariance "
        "30 * 0.5^|i - j| / tau.",
        _SIGMOIDS,
        12,
        NormalGamma(weights=weights, shape=2.0, rate=0.3),
    )


def _improper(prior: unknown_noise.Prior, what: str) -> Case:
    description = f"A cubic fitted to 16 points on a sine, under a prior flat in w and in {what}."
    return _case(description, partial(basis.polynomial, degree=3), 16, prior)


EXAMPLES = (
    Example("unknown-noise", "Unknown noise under a normal-gamma prior", _normal_gamma),
    Example(
        "reference-prior",
        "Least squares and its t intervals as the reference prior",
        partial(_improper, "reference", "ln sigma: N - M = 12 degrees of freedom"),
    ),
    Example(
        "flat-sigma",
        "A prior flat in the noise sd",
        partial(_improper, "flat-sigma", "sigma: N - M - 1 = 11 degrees of freedom"),
    ),
)
