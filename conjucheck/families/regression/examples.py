"""The built-in regression problems."""

from functools import partial

import numpy as np

from analytic import Gaussian, basis
from conjucheck.arrays import Array
from conjucheck.case import Case
from conjucheck.families.record import Example
from conjucheck.families.regression import curves, twins


def _curve_case(
    description: str,
    expand: curves.Basis,
    truth: curves.Basis,
    *,
    N: int,
    span: tuple[float, float],
    prior: Gaussian | None,
    beta: float,
) -> Case:
    def fit(x: Array, t: Array, x_new: Array) -> Case:
        return twins.case(expand(x), t, expand(x_new), prior, beta)

    return curves.case(description, fit, truth, N=N, span=span, beta=beta)


def _line() -> Case:
    return _curve_case(
        "A straight line through 20 points, after PRML figure 3.7: alpha = 2, beta = 25.",
        basis.linear,
        lambda x: -0.3 + 0.5 * x,
        N=20,
        span=(-1, 1),
        prior=Gaussian.isotropic(size=2, precision=2.0),
        beta=25.0,
    )


def _sinusoid(N: int) -> Case:
    return _curve_case(
        f"A bias and nine Gaussian basis functions fitted to {N} points on a sine, after PRML "
        "figure 3.8: alpha = 2, beta = 25.",
        curves.BUMPS,
        curves.sine,
        N=N,
        span=(0, 1),
        prior=Gaussian.isotropic(size=10, precision=2.0),
        beta=25.0,
    )


def _polynomial() -> Case:
    return _curve_case(
        "A polynomial of degree 9 fitted to 15 points on a sine: alpha = 0.005, beta = 11.1.",
        partial(basis.polynomial, degree=9),
        curves.sine,
        N=15,
        span=(0, 1),
        prior=Gaussian.isotropic(size=10, precision=0.005),
        beta=11.1,
    )


def _correlated_prior() -> Case:
    lags = np.abs(np.subtract.outer(np.arange(4), np.arange(4)))
    return _curve_case(
        "A bias and three sigmoids fitted to 8 points. The prior has mean (1, -2, 0.5, 1.5) and "
        "covariance 1.5 * 0.8^|i - j|; beta = 9.",
        partial(basis.sigmoid, centres=[0.25, 0.5, 0.75], width=0.1),
        curves.sine,
        N=8,
        span=(0, 1),
        prior=Gaussian(mean=[1.0, -2.0, 0.5, 1.5], covariance=1.5 * 0.8**lags),
        beta=9.0,
    )


def _least_squares() -> Case:
    return _curve_case(
        "A cubic fitted to 30 points on a sine under a flat prior, so that the posterior mean is "
        "the least-squares solution w_ML: beta = 16.",
        partial(basis.polynomial, degree=3),
        curves.sine,
        N=30,
        span=(0, 1),
        prior=None,
        beta=16.0,
    )


def _weighted() -> Case:
    def beta(x: Array) -> Array:
        return (0.1 + 0.4 * x) ** -2

    def fit(x: Array, t: Array, x_new: Array) -> Case:
        prior = Gaussian.isotropic(size=10, precision=2.0)
        return twins.case(curves.BUMPS(x), t, curves.BUMPS(x_new), prior, beta(x), beta(x_new))

    description = (
        "A bias and nine Gaussian basis functions fitted to 30 points on a sine, whose noise has "
        "the known sd 0.1 + 0.4 x: alpha = 2."
    )
    return curves.case(description, fit, curves.sine, N=30, span=(0, 1), beta=beta)


EXAMPLES = (
    Example("line", "A straight line", _line),
    Example("sinusoid", "A sinusoid in a Gaussian basis", partial(_sinusoid, 25)),
    Example("polynomial", "A polynomial of degree 9", _polynomial),
    Example("correlated-prior", "A correlated prior with a non-zero mean", _correlated_prior),
    Example("few-points", "Fewer points than weights", partial(_sinusoid, 4)),
    Example("least-squares", "Least squares as a flat prior", _least_squares),
    Example("weighted", "A noise precision for each point", _weighted),
)
