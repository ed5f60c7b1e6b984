import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import conjucheck
import pymc_models
from analytic import Gaussian, basis, regression
from conjucheck.studies import synthetic
from tests.conjucheck.problems import failing, hints, rng, sinusoid


def exact(posterior, **more):
    return conjucheck.compare({"w": posterior}, model=sinusoid().model, exact_only=True, **more)


def twin(Phi, t, prior, beta, Phi_new=None):
    return pymc_models.regression.build(
        Phi,
        t,
        prior_mean=prior.mean,
        prior_covariance=prior.covariance,
        noise_precision=beta,
        Phi_new=Phi_new,
    )


@pytest.mark.parametrize("where", [..., 0, 4, 9])
def test_an_error_of_1e_8_in_the_mean_fails(where):
    right = sinusoid().posterior["w"]
    mean = right.mean.copy()
    mean[where] *= 1 + 1e-8
    assert failing(exact(Gaussian(mean=mean, covariance=right.covariance))) == {"m_N"}


@pytest.mark.parametrize("where", [..., (0, 0), (9, 9), (2, 7)])
def test_an_error_of_1e_8_in_the_covariance_fails(where):
    right = sinusoid().posterior["w"]
    covariance = right.covariance.copy()
    covariance[where] *= 1 + 2e-8
    report = exact(Gaussian(mean=right.mean, covariance=(covariance + covariance.T) / 2))
    assert failing(report) == {"S_N"}
    assert "too small for any sampler" in hints(report)


@pytest.mark.parametrize("noise_share", [0.0, 1 + 1e-6])
def test_a_predictive_variance_with_the_wrong_noise_fails(noise_share):
    right = sinusoid().predictive["t_new"]
    sd = np.sqrt(right.weight_variance + noise_share * right.noise_variance)
    report = exact(sinusoid().posterior["w"], predictive={"t_new": stats.norm(right.mean, sd)})
    assert failing(report) == {"sigma2_N"}
    assert noise_share or "1 / beta" in hints(report)


def test_a_right_predictive_is_not_blamed_for_a_wrong_posterior():
    report = exact(sinusoid().posterior["w"].scaled(25), predictive=sinusoid().predictive)
    assert failing(report) == {"S_N"}
    assert "25 times too large" in hints(report)
    assert {f.quantity for f in report.findings if f.verdict == "agrees"} >= {"m_N", "sigma2_N"}


def test_the_constant_is_a_finding_of_its_own():
    case = sinusoid()
    assert exact(case.posterior["w"], log_evidence=case.log_evidence).verdict == "agrees"
    wrong = exact(case.posterior["w"], log_evidence=case.log_evidence + 1e-6)
    assert failing(wrong) == {"log_evidence"}


@settings(max_examples=12, deadline=None)
@given(st.integers(0, 40), st.integers(1, 8), st.floats(-3, 4), st.integers(0, 2**32))
def test_the_textbooks_explicit_inverse_agrees(N, M, log_beta, seed):
    random, beta = rng(seed), 10**log_beta
    prior = synthetic.gaussian(M, random)
    Phi, Phi_new = random.normal(1, 1, (N, M)), random.normal(0, 3, (3, M))
    t = Phi @ prior.sample(1, seed=random)[0] + random.normal(0, beta**-0.5, N)
    S_0_inv = np.linalg.inv(prior.covariance)
    S_N = np.linalg.inv(S_0_inv + beta * Phi.T @ Phi)
    m_N = S_N @ (S_0_inv @ prior.mean + beta * Phi.T @ t)
    sigma2_N = 1 / beta + np.diag(Phi_new @ S_N @ Phi_new.T)
    report = conjucheck.compare(
        {"w": Gaussian(mean=m_N, covariance=S_N)},
        predictive={"t_new": stats.norm(Phi_new @ m_N, np.sqrt(sigma2_N))},
        model=twin(Phi, t, prior, beta, Phi_new),
        exact_only=True,
    )
    assert report.verdict == "agrees", report


def test_heavy_rounding_skips_the_route_and_never_agrees():
    x = np.linspace(0, 1, 30)
    Phi, t = basis.linear(x), 1e13 + x + rng().normal(0, 0.01, 30)
    prior = Gaussian(mean=[1e13, 0], covariance=np.eye(2))
    posterior = regression.posterior(Phi, t, prior=prior, noise_precision=1e4)
    report = conjucheck.compare({"w": posterior}, model=twin(Phi, t, prior, 1e4), exact_only=True)
    assert report.verdict == "inconclusive"
    assert "Rounding" in report.summary
