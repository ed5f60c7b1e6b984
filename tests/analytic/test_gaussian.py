import pickle

import numpy as np
import pytest
from scipy import stats

from analytic import Gaussian, regression
from tests.analytic import oracle
from tests.analytic.oracle import digits, exact, matrix_digits
from tests.analytic.problems import DIGITS, covariance, generic, polynomial

ARRAYS = ["mean", "covariance", "precision", "precision_factor", "variance", "sd"]


@pytest.mark.parametrize("condition", [1, 1e3, 1e5, 1e14])
def test_covariance_and_precision_are_inverses(condition):
    S = covariance(np.random.default_rng(0), 5, condition)
    inverse = exact(S) ** -1
    assert matrix_digits(Gaussian(mean=np.ones(5), covariance=S).precision, inverse) >= DIGITS
    gaussian = Gaussian.from_precision(mean=np.ones(5), precision=S)
    assert matrix_digits(gaussian.covariance, inverse) >= DIGITS
    R = gaussian.precision_factor
    assert matrix_digits(R.T @ R, S) >= DIGITS
    assert np.array_equal(R, np.triu(R))
    assert (R.diagonal() > 0).all()


@pytest.mark.parametrize("condition", [10, 1e8, 1e13])
def test_the_asymmetry_of_an_explicit_inverse_is_accepted(condition):
    S = np.linalg.inv(covariance(np.random.default_rng(0), 8, condition))
    assert not np.array_equal(S, S.T)
    held = Gaussian(mean=np.zeros(8), covariance=S).covariance
    assert np.array_equal(held, held.T)
    assert matrix_digits(held, (S + S.T) / 2) >= DIGITS


def test_isotropic():
    gaussian = Gaussian.isotropic(size=3, precision=4)
    assert gaussian.mean.tolist() == [0, 0, 0]
    assert np.array_equal(gaussian.covariance, np.eye(3) / 4)
    assert digits(gaussian.logpdf([1, 2, 3]), stats.norm(0, 0.5).logpdf([1, 2, 3]).sum()) >= DIGITS


def test_logpdf_and_whitening_keep_leading_axes():
    problem, x = generic(), np.random.default_rng(1).normal(size=(2, 3, 4))
    gaussian = problem.prior
    expected = [[oracle.logpdf(point, problem.m_0, problem.S_0) for point in row] for row in x]
    assert gaussian.logpdf(x).shape == (2, 3)
    assert digits(gaussian.logpdf(x), expected) >= DIGITS
    np.testing.assert_allclose(gaussian.unwhiten(gaussian.whiten(x)), x, rtol=0, atol=10.0**-DIGITS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["whiten", "unwhiten", "logpdf"])
def test_nan_and_infinity_stay_in_their_own_rows(method):
    x = np.ones((3, 4))
    x[0, 1], x[2, 3] = np.nan, np.inf
    result = getattr(generic().prior, method)(x).reshape(3, -1)
    assert np.isfinite(result).all(axis=1).tolist() == [False, True, False]


@pytest.mark.parametrize("problem", [generic(), polynomial(8)], ids=["easy", "hard"])
def test_scaled(problem):
    posterior = problem.posterior()
    scaled = posterior.scaled(0.3)
    assert np.array_equal(scaled.mean, posterior.mean)
    assert matrix_digits(scaled.covariance, problem.exact_posterior()[1] * 0.3) >= DIGITS


def test_samples_follow_the_distribution_and_the_seed():
    problem = generic()
    draws = problem.prior.sample(5000, seed=1)
    assert np.array_equal(draws, problem.prior.sample(5000, seed=1))
    assert not np.array_equal(draws, problem.prior.sample(5000, seed=2))
    deviations = draws - problem.m_0
    distances = (deviations * np.linalg.solve(problem.S_0, deviations.T).T).sum(axis=1)
    assert stats.kstest(distances, stats.chi2(4).cdf).pvalue > 1e-6
    assert problem.prior.sample(0, seed=1).shape == (0, 4)


def test_values_are_frozen_before_and_after_pickling():
    problem = generic()
    gaussian = problem.posterior()
    predictive = regression.predictive(problem.Phi, gaussian, noise_precision=2)
    for value, names in [(gaussian, ARRAYS), (predictive, ["mean", "weight_variance", "variance"])]:
        arrays = [getattr(value, name) for name in names]
        copy = pickle.loads(pickle.dumps(value))
        for name, array in zip(names, arrays, strict=True):
            assert np.array_equal(getattr(copy, name), array)
            assert not array.flags.writeable
            assert not getattr(copy, name).flags.writeable
        with pytest.raises(AttributeError):
            value.mean = arrays[0]


def test_the_callers_arrays_are_neither_shared_nor_locked():
    mean, S = np.ones(2), np.eye(2)
    gaussian = Gaussian(mean=mean, covariance=S)
    mean[0] = S[0, 0] = 7
    assert gaussian.mean[0] == gaussian.covariance[0, 0] == 1
