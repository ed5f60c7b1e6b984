import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from analytic import Gaussian, IllConditionedError, regression
from tests.analytic import oracle
from tests.analytic.oracle import digits, exact, matrix_digits, mean_digits, rounded
from tests.analytic.problems import DIGITS, REFINED_DIGITS, Problem, generic, polynomial, problems


def point_by_point(problem):
    belief = problem.prior
    for phi, t in zip(problem.Phi, problem.t, strict=True):
        belief = regression.update(belief, phi, t, noise_precision=problem.beta)
    return belief


@given(problems)
def test_posterior_matches_mpmath(problem):
    m_N, S_N = problem.exact_posterior()
    posterior = problem.posterior()
    assert mean_digits(posterior.mean, m_N, S_N) >= DIGITS
    assert matrix_digits(posterior.covariance, S_N) >= DIGITS
    assert matrix_digits(posterior.precision, S_N**-1) >= DIGITS


@pytest.mark.parametrize(("N", "M"), [(9, 4), (2, 5), (1, 1)])
def test_point_by_point_matches_mpmath(N, M):
    problem = generic(N=N, M=M)
    m_N, S_N = problem.exact_posterior()
    belief = point_by_point(problem)
    assert mean_digits(belief.mean, m_N, S_N) >= DIGITS
    assert matrix_digits(belief.covariance, S_N) >= DIGITS


def test_no_data_leaves_the_prior_and_has_evidence_one():
    problem = generic(N=0)
    assert np.array_equal(problem.posterior().mean, problem.m_0)
    assert matrix_digits(problem.posterior().covariance, problem.S_0) >= DIGITS
    assert regression.log_evidence(problem.Phi, [], prior=problem.prior, noise_precision=2) == 0


@pytest.mark.parametrize(("N", "alpha"), [(50, 1e-6), (8, 1e-6), (8, 1e-16)])
def test_degree_12_polynomial_keeps_its_digits(N, alpha):
    problem = polynomial(N, alpha=alpha)
    m_N, S_N = problem.exact_posterior()
    posterior = problem.posterior()
    assert digits(posterior.mean, m_N) >= REFINED_DIGITS
    assert digits(posterior.variance, rounded(S_N).diagonal()) >= REFINED_DIGITS

    Phi = np.vander(np.linspace(0.1, 11, 6), 13, increasing=True)
    spread = exact(Phi) * S_N * exact(Phi).T
    predictive = regression.predictive(Phi, posterior, noise_precision=25)
    assert digits(predictive.mean, exact(Phi) * m_N) >= REFINED_DIGITS
    assert digits(predictive.weight_variance, rounded(spread).diagonal()) >= REFINED_DIGITS
    joint = regression.joint_predictive(Phi, posterior, noise_precision=25)
    assert matrix_digits(joint.covariance, spread + oracle.mp.eye(6) / 25) >= REFINED_DIGITS


def test_an_ill_conditioned_posterior_is_a_prior_without_loss():
    problem = polynomial(20)
    m_N, S_N = problem.exact_posterior()
    belief = point_by_point(problem)
    assert mean_digits(belief.mean, m_N, S_N) >= DIGITS
    assert matrix_digits(belief.covariance, S_N) >= DIGITS


def test_a_proper_prior_resolves_duplicate_columns():
    Phi, t, *_ = generic(M=2)
    problem = Problem(Phi[:, [0, 1, 0]], t, np.zeros(3), 1e12 * np.eye(3), 3.7)
    assert digits(problem.posterior().mean, problem.exact_posterior()[0]) >= REFINED_DIGITS


def test_a_problem_beyond_double_double_is_refused():
    with pytest.raises(IllConditionedError, match="narrower prior"):
        polynomial(3, degree=5, alpha=1e-80).posterior()


def test_overflow_is_refused():
    prior = Gaussian.isotropic(size=1, precision=1)
    with pytest.raises(IllConditionedError, match="rescale"):
        regression.posterior([[1e300]], [1.0], prior=prior, noise_precision=1e300)


@pytest.mark.parametrize("N", [1, 3, 7])
def test_predictives_match_mpmath(N):
    problem, Phi = generic(), generic(seed=1, N=N).Phi
    m_N, S_N = problem.exact_posterior()
    mean, spread = exact(Phi) * m_N, exact(Phi) * S_N * exact(Phi).T
    C = spread + oracle.mp.eye(N) / problem.beta

    each = regression.predictive(Phi, problem.posterior(), noise_precision=problem.beta)
    assert digits(each.mean, mean) >= DIGITS
    assert digits(each.variance, rounded(C).diagonal()) >= DIGITS
    assert digits(each.weight_variance, rounded(spread).diagonal()) >= DIGITS
    assert each.noise_variance == 1 / problem.beta

    joint = regression.joint_predictive(Phi, problem.posterior(), noise_precision=problem.beta)
    assert digits(joint.mean, mean) >= DIGITS
    assert matrix_digits(joint.covariance, C) >= DIGITS


def test_predictive_interval_and_scipy_form():
    problem = generic()
    predictive = regression.predictive(problem.Phi, problem.posterior(), noise_precision=3.7)
    expected = stats.norm(predictive.mean, np.sqrt(predictive.variance)).interval(0.9)
    assert digits(predictive.interval(0.9), expected) >= DIGITS
    assert digits(predictive.to_scipy().interval(0.9), expected) >= DIGITS


def test_predictive_at_no_inputs_is_empty():
    posterior = polynomial(8).posterior()
    assert regression.predictive(np.empty((0, 13)), posterior, noise_precision=1).sd.shape == (0,)


@given(problems)
def test_more_data_never_widens_the_predictive(problem):
    """PRML exercise 3.11."""
    before, after = (
        regression.predictive(problem.Phi, belief, noise_precision=problem.beta).variance
        for belief in (problem.prior, problem.posterior())
    )
    assert (after <= before * (1 + 10.0**-DIGITS)).all()


@given(problems)
def test_log_evidence_matches_mpmath(problem):
    Phi, t, _, _, beta = problem
    got = regression.log_evidence(Phi, t, prior=problem.prior, noise_precision=beta)
    assert got == pytest.approx(problem.exact_log_evidence(), rel=10.0**-DIGITS, abs=10.0**-DIGITS)


def test_flat_posterior_matches_mpmath():
    Phi, t, _, _, beta = generic()
    w, inverse = oracle.least_squares(Phi, t)
    posterior = regression.flat_posterior(Phi, t, noise_precision=beta)
    assert digits(posterior.mean, w) >= DIGITS
    assert matrix_digits(posterior.covariance, inverse / beta) >= DIGITS


def test_a_column_of_targets_and_lists_are_the_same_as_arrays():
    problem = generic()
    other = problem._replace(Phi=problem.Phi.tolist(), t=problem.t[:, None])
    assert np.array_equal(other.posterior().mean, problem.posterior().mean)
