"""Several outputs, and a noise precision for each point, against the plain regression."""

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from analytic import InputError, MatrixGaussian, least_squares, multi_output, regression
from tests.analytic import oracle
from tests.analytic.problems import DIGITS, generic, problems


@given(problems)
def test_each_output_is_a_regression_of_its_own(problem):
    # The second output is far smaller, and must not drown in the first one's rounding.
    both = (problem, problem._replace(t=1e-6 * problem.t[::-1], m_0=-1e-6 * problem.m_0))
    prior = MatrixGaussian(mean=np.transpose([p.m_0 for p in both]), covariance=problem.S_0)
    data, given = (
        (problem.Phi, np.transpose([p.t for p in both])),
        {"noise_precision": problem.beta},
    )
    post = multi_output.posterior(*data, prior=prior, **given)
    for column, each in zip(post.columns, both, strict=True):
        m_N, S_N = each.exact_posterior()
        assert oracle.mean_digits(column.mean, m_N, S_N) >= DIGITS
        assert oracle.matrix_digits(post.covariance, S_N) >= DIGITS
    evidence = multi_output.log_evidence(*data, prior=prior, **given)
    assert evidence == pytest.approx(sum(p.exact_log_evidence() for p in both), rel=1e-11)


def test_the_predictives_and_least_squares_of_several_outputs():
    Phi, _, _, S_0, beta = generic()
    T, prior = generic(1, M=3).Phi, MatrixGaussian(mean=generic(2, N=4, M=3).Phi, covariance=S_0)
    joint = multi_output.joint_predictive(Phi, prior, noise_precision=beta)
    evidence = multi_output.log_evidence(Phi, T, prior=prior, noise_precision=beta)
    assert joint.to_scipy().logpdf(T) == pytest.approx(evidence, rel=1e-12)
    assert joint.flattened().logpdf(T.ravel()) == pytest.approx(evidence, rel=1e-12)
    last = multi_output.predictive(Phi, prior, noise_precision=beta)[2]
    np.testing.assert_allclose([last.mean, last.sd], [joint.mean[:, 2], joint.columns[2].sd])
    np.testing.assert_allclose(multi_output.weights(Phi, T), np.linalg.lstsq(Phi, T)[0])
    for wrong, words in ((T[:, :2], "one column per output"), (T[:5], "must have 9 rows")):
        with pytest.raises(InputError, match=words):
            multi_output.posterior(Phi, wrong, prior=prior, noise_precision=beta)


@pytest.mark.parametrize("N", [9, 5000])
def test_a_precision_for_each_point_is_weighted_least_squares(N):
    from statsmodels.regression.linear_model import WLS

    (Phi, t, *_), beta = generic(N=N), np.geomspace(0.1, 40, N)
    theirs, ours = WLS(t, Phi, beta).fit(), regression.flat_posterior(Phi, t, noise_precision=beta)
    np.testing.assert_allclose(ours.mean, theirs.params, rtol=1e-11)
    np.testing.assert_allclose(ours.covariance, theirs.normalized_cov_params, rtol=1e-11)
    likelihood = least_squares.log_likelihood(Phi, t, ours.mean, noise_precision=beta)
    assert likelihood == pytest.approx(stats.norm.logpdf(t, Phi @ ours.mean, beta**-0.5).sum())


def test_the_weighted_evidence_and_predictives():
    problem, given = generic(), {"noise_precision": np.geomspace(0.1, 40, 9)}
    Phi, t, m_0, S_0, _ = problem
    C = np.diag(1 / given["noise_precision"]) + Phi @ S_0 @ Phi.T
    evidence = regression.log_evidence(Phi, t, prior=problem.prior, **given)
    assert evidence == pytest.approx(oracle.logpdf(t, Phi @ m_0, C), rel=1e-12)
    np.testing.assert_allclose(
        regression.joint_predictive(Phi, problem.prior, **given).covariance, C
    )
    np.testing.assert_allclose(
        regression.predictive(Phi, problem.prior, **given).variance, np.diag(C)
    )


@pytest.mark.parametrize(
    ("beta", "words"), [([1, 2], r"shape \(9,\).*or be one number"), ([1] * 8 + [0], "> 0, got 0")]
)
def test_bad_precisions(beta, words):
    with pytest.raises(InputError, match=f"noise_precision must.*{words}"):
        regression.flat_posterior(*generic()[:2], noise_precision=beta)
