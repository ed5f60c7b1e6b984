import numpy as np
import pytest

from analytic import Gaussian, linear_gaussian
from tests.analytic.oracle import digits, exact, matrix_digits
from tests.analytic.problems import DIGITS, covariance, generic


@pytest.mark.parametrize(("D", "M"), [(1, 1), (2, 4), (5, 3)])
@pytest.mark.parametrize("noise_variance", [0.7, 1e-18])
@pytest.mark.parametrize("form", ["noise_covariance", "noise_precision"])
def test_both_results_match_conditioning_the_joint(D, M, noise_variance, form):
    rng = np.random.default_rng(1)
    A, y, mu, S, _ = problem = generic(N=D, M=M)
    b, shape = rng.normal(size=D), covariance(rng, D)
    noise = shape * noise_variance if form == "noise_covariance" else shape / noise_variance
    system = {"matrix": A, "offset": b, form: noise}

    # (2.81) and (2.82) on the joint covariance (2.105): no step in common with (2.116).
    A, S, mu = exact(A), exact(S), exact(mu)
    C = A * S * A.T + (exact(noise) if form == "noise_covariance" else exact(noise) ** -1)
    mean, gain = A * mu + exact(b), S * A.T * C**-1

    marginal = linear_gaussian.marginal(problem.prior, **system)
    assert digits(marginal.mean, mean) >= DIGITS
    assert matrix_digits(marginal.covariance, C) >= DIGITS
    assert matrix_digits(marginal.precision, C**-1) >= DIGITS

    posterior = linear_gaussian.posterior(y, problem.prior, **system)
    assert digits(posterior.mean, mu + gain * (exact(y) - mean)) >= DIGITS
    assert matrix_digits(posterior.covariance, S - gain * A * S) >= DIGITS


def test_the_offset_defaults_to_zero():
    prior = Gaussian(mean=3, covariance=4)
    marginal = linear_gaussian.marginal(prior, matrix=[[2]], noise_covariance=9)
    assert digits([marginal.mean, marginal.variance], [2 * 3, 2 * 4 * 2 + 9]) >= DIGITS
