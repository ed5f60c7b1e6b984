"""The built-in regression problems."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from analytic import Gaussian, basis, regression
from conjucheck.arrays import Array
from conjucheck.case import Case, Curve
from conjucheck.families.record import Example
from conjucheck.families.regression import twins

type Basis = Callable[[Array], Array]

_BUMPS = partial(basis.gaussian, centres=np.linspace(0, 1, 9), width=0.1)


def _curve_case(
    description: str,
    expand: Basis,
    truth: Basis,
    *,
    N: int,
    span: tuple[float, float],
    prior: Gaussian | None,
    beta: float,
) -> Case:
    """Noisy points on a curve, with predictions that reach a tenth beyond them on each side."""
    rng = np.random.default_rng(N)
    x = np.sort(rng.uniform(*span, N))
    t = truth(x) + rng.normal(0, beta**-0.5, N)
    margin = (span[1] - span[0]) / 10
    x_new, grid = (np.linspace(span[0] - margin, span[1] + margin, n) for n in (13, 121))
    made = twins.case(expand(x), t, expand(x_new), prior, beta)
    fine = regression.predictive(expand(grid), made.posterior["w"], noise_precision=beta)
    curve = Curve(variable="t_new", x_new=x_new, x=grid, predictive=fine, x_data=x, t_data=t)
    return replace(made, description=description, curve=curve)


def _sine(x: Array) -> Array:
    return np.sin(2 * np.pi * x)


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
        _BUMPS,
        _sine,
        N=N,
        span=(0, 1),
        prior=Gaussian.isotropic(size=10, precision=2.0),
        beta=25.0,
    )


def _polynomial() -> Case:
    return _curve_case(
        "A polynomial of degree 9 fitted to 15 points on a sine: alpha = 0.005, beta = 11.1.",
        partial(basis.polynomial, degree=9),
        _sine,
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
        _sine,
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
        _sine,
        N=30,
        span=(0, 1),
        prior=None,
        beta=16.0,
    )


EXAMPLES = (
    Example("line", "A straight line", _line),
    Example("sinusoid", "A sinusoid in a Gaussian basis", partial(_sinusoid, 25)),
    Example("polynomial", "A polynomial of degree 9", _polynomial),
    Example("correlated-prior", "A correlated prior with a non-zero mean", _correlated_prior),
    Example("few-points", "Fewer points than weights", partial(_sinusoid, 4)),
    Example("least-squares", "Least squares as a flat prior", _least_squares),
)
