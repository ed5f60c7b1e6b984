import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from analytic import (
    Gaussian,
    IllConditionedError,
    InputError,
    NormalGamma,
    PerfectFitError,
    RankDeficientError,
    StudentT,
    basis,
    unknown_noise,
)
from tests.analytic import oracle
from tests.analytic.oracle import digits, exact, mp
from tests.analytic.problems import DIGITS, REFINED_DIGITS, generic, polynomial, problems


def prior_of(problem, shape=1.7, rate=0.3):
    return NormalGamma(weights=problem.prior, shape=shape, rate=rate)


@given(problems)
def test_the_posterior_and_the_evidence_match_mpmath(problem):
    """The oracle goes by the marginal of t, a Student-t, which shares no step with (3.118)."""
    Phi, t, m_0, S_0, _ = problem
    N, a_0, b_0 = len(t), mp.mpf(1.7), mp.mpf(0.3)
    C = mp.eye(N) + exact(Phi) * exact(S_0) * exact(Phi).T
    d = exact(t) - exact(Phi) * exact(m_0)
    a_N, b_N = a_0 + mp.mpf(N) / 2, b_0 + (d.T * mp.lu_solve(C, d))[0] / 2
    evidence = mp.loggamma(a_N) - mp.loggamma(a_0) + a_0 * mp.log(b_0) - a_N * mp.log(b_N)
    evidence -= (N * mp.log(2 * mp.pi) + mp.log(mp.det(C))) / 2

    post = unknown_noise.posterior(Phi, t, prior=prior_of(problem))
    m_N, S_N = problem._replace(beta=1.0).exact_posterior()
    assert oracle.mean_digits(post.marginal.mean, m_N, S_N) >= DIGITS
    assert oracle.matrix_digits(post.marginal.core.covariance, S_N * b_N / a_N) >= DIGITS
    assert digits([post.shape, post.rate], [float(a_N), float(b_N)]) >= DIGITS
    got = unknown_noise.log_evidence(Phi, t, prior=prior_of(problem))
    assert got == pytest.approx(float(evidence), rel=10.0**-DIGITS, abs=10.0**-DIGITS)


@pytest.mark.parametrize("shape", [0.3, 40.0, 1e12])
def test_the_joint_predictive_is_the_evidence_of_the_new_points(shape):
    problem = generic()
    prior = prior_of(problem, shape, rate=shape / 3)
    joint = unknown_noise.joint_predictive(problem.Phi, prior)
    evidence = unknown_noise.log_evidence(problem.Phi, problem.t, prior=prior)
    assert joint.logpdf(problem.t) == pytest.approx(evidence, rel=1e-12)
    # SciPy's own density loses digits at many degrees of freedom, where the Gaussian is the limit.
    other = joint.core if shape > 1e6 else joint.to_scipy()
    assert other.logpdf(problem.t) == pytest.approx(evidence, rel=1e-9)
    each = unknown_noise.predictive(problem.Phi, prior)
    np.testing.assert_allclose([each.mean, each.scale], [joint.mean, joint.scale], rtol=1e-12)


def test_the_reference_prior_is_statsmodels_least_squares():
    from statsmodels.regression.linear_model import OLS

    Phi, t, *_ = generic()
    Phi_new, ols = generic(1).Phi, OLS(t, Phi).fit()
    post = unknown_noise.posterior(Phi, t, prior="reference")
    w = post.marginal
    assert (w.dof, 1 / post.noise_precision.mean) == pytest.approx((ols.df_resid, ols.scale))
    np.testing.assert_allclose([w.mean, w.scale], [ols.params, ols.bse], rtol=1e-12)
    np.testing.assert_allclose(w.interval(0.9), ols.conf_int(0.1).T, rtol=1e-10)
    new = unknown_noise.predictive(Phi_new, post).interval(0.9)
    np.testing.assert_allclose(new, ols.get_prediction(Phi_new).conf_int(True, 0.1).T, rtol=1e-10)


@pytest.mark.parametrize(
    ("Phi", "t"),
    [polynomial(50)[:2], (basis.linear(np.arange(30.0)), 1e8 + generic(N=30).t)],
    ids=["degree 12", "targets near 1e8"],
)
def test_standard_errors_keep_their_digits(Phi, t):
    w, S = oracle.least_squares(Phi, t)
    variance = mp.norm(exact(t) - exact(Phi) * w) ** 2 / (len(t) - len(w))
    expected = [float(mp.sqrt(variance * S[j, j])) for j in range(len(w))]
    got = unknown_noise.posterior(Phi, t, prior="reference").marginal.scale
    assert digits(got, expected) >= REFINED_DIGITS


def moments(post):
    """The means and sds of w and of sigma, whose square is inverse gamma."""
    sigma = stats.gengamma(post.shape, -2, scale=post.rate**0.5)
    return np.append(post.marginal.mean, sigma.mean()), np.append(post.marginal.sd, sigma.std())


@pytest.mark.parametrize(("prior", "power"), [("reference", -1), ("flat-sigma", 0)])
def test_the_improper_priors_match_quadrature_over_w_and_sigma(prior, power):
    Phi, t, *_ = generic(N=14, M=1)
    w, sigma = np.linspace(-15, 15, 1501)[:, None], np.geomspace(0.05, 100, 300)
    squares = np.sum((t - w * Phi.T) ** 2, axis=1, keepdims=True)
    mass = sigma ** (power + 1.0 - len(t)) * np.exp(-squares / 2 / sigma**2)  # in ln sigma
    first, second = (
        np.array([np.sum(mass * x**k) for x in (w, sigma)]) / mass.sum() for k in (1, 2)
    )
    got = moments(unknown_noise.posterior(Phi, t, prior=prior))
    np.testing.assert_allclose(got, [first, np.sqrt(second - first**2)], rtol=1e-8)


def misses(folder, name, prior):
    """The largest distance from Stan's means and sds, in Monte Carlo standard errors."""
    about = json.loads((folder / f"{name}.json").read_text())
    table = np.genfromtxt(folder / f"{name}.csv", delimiter=",", names=True)
    Phi = basis.linear(np.column_stack([table[column] for column in about["columns"]]))
    got = moments(unknown_noise.posterior(Phi, table[about["target"]], prior=prior))
    return max(
        abs(value - stan[key]) / stan[f"mcse_{key}"]
        for key, values in zip(("mean", "sd"), got, strict=True)
        for value, stan in zip(values, about["parameters"].values(), strict=True)
    )


def test_posteriordb_matches_and_the_wrong_degrees_of_freedom_do_not(shared_data):
    folder, limit = shared_data / "posteriordb", stats.norm.isf(1e-3 / 2 / 22)  # 22 statistics
    assert misses(folder, "earnings-logearn_height", "flat-sigma") < limit
    assert misses(folder, "mesquite-logmesquite", "flat-sigma") < limit
    assert misses(folder, "mesquite-logmesquite", "reference") > limit


X = np.linspace(0.1, 2.3, 12)


@pytest.mark.parametrize(
    ("Phi", "t", "prior", "error", "words"),
    [
        (np.eye(2), [1, 2], "reference", InputError, "at least 3 rows for 2 weights.*got 2"),
        (basis.linear(X[:3]), [1, 2, 0], "flat-sigma", InputError, "at least 4 rows"),
        (np.c_[X, 3 * X], np.sin(X), "reference", RankDeficientError, r"\[0, 1\]"),
        (basis.linear(X), 0.3 - 0.7 * X, "reference", PerfectFitError, "perfect to rounding"),
        (basis.linear(X + 1e4), 0.3 * X, "reference", PerfectFitError, "perfect"),
        (basis.linear(X), 0 * X, "flat-sigma", PerfectFitError, "perfect"),
        (basis.linear(X), 1e-200 * np.sin(X), "reference", IllConditionedError, "rescale"),
        (basis.linear(X), X, "jeffreys", InputError, "'flat-sigma', got 'jeffreys'"),
        (basis.linear(X), X, generic().prior, InputError, "NormalGamma.*got Gaussian"),
    ],
)
def test_what_has_no_posterior_is_refused_with_its_cause(Phi, t, prior, error, words):
    with pytest.raises(error, match=words):
        unknown_noise.posterior(Phi, t, prior=prior)


def test_tiny_noise_is_not_a_perfect_fit_and_a_proper_prior_takes_one():
    Phi, t = basis.linear(X), 0.3 - 0.7 * X
    assert unknown_noise.posterior(Phi, t + 1e-13 * np.sin(9 * X), prior="reference").rate > 0
    assert unknown_noise.posterior(Phi, t, prior=prior_of(generic(M=2))).rate > 0.3
    with pytest.raises(InputError, match="proper to have an evidence"):
        unknown_noise.log_evidence(Phi, t, prior="reference")


@pytest.mark.parametrize(("dof", "sd"), [(1, np.inf), (2, np.inf), (4, 3 * 2**0.5)])
def test_an_infinite_sd_is_infinite(dof, sd):
    claim = pickle.loads(pickle.dumps(StudentT(core=Gaussian(mean=1, covariance=9), dof=dof)))
    assert (claim.scale[0], claim.sd[0]) == pytest.approx((3, sd))
    np.testing.assert_allclose(claim.interval(0.5), claim.margins.to_scipy().interval(0.5))
