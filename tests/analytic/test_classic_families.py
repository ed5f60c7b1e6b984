"""The classic families against quadrature and brute force in mpmath."""

import pickle
from functools import partial
from math import prod

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from analytic import (
    Beta,
    Dirichlet,
    Gamma,
    InputError,
    Normal,
    NormalWishart,
    UnivariateNormalGamma,
    Wishart,
    beta_binomial,
    dirichlet_multinomial,
    gamma_exponential,
    gamma_poisson,
    normal_gamma,
    normal_mean,
    normal_wishart,
)
from analytic.numerics.saddle_point import log_poisson

BETA, GAMMA = Beta(a=2.5, b=4), Gamma(shape=3, rate=0.4)
DIRICHLET, NORMAL = Dirichlet(concentration=[2, 0.5, 3.5]), Normal(mean=-0.5, variance=0.6)
NORMAL_GAMMA = UnivariateNormalGamma(mean=-0.5, pseudo_count=2, shape=2.5, rate=4)
W_0 = [[0.4, -0.1], [-0.1, 0.25]]
NORMAL_WISHART = NormalWishart(mean=[0.5, 1], pseudo_count=2, dof=4.5, scale_matrix=W_0)


def log_density(distribution, x):
    frozen = distribution.to_scipy()
    return np.sum(frozen.logpmf(x) if hasattr(frozen, "pmf") else frozen.logpdf(x))


def gamma_density(x, a=3, b=0.4):
    return x ** (a - 1) * mp.exp(-b * x) * mp.mpf(b) ** a / mp.gamma(a)


# Name -> the module, its settings, the prior with its density and range, the likelihood, the data.
ONE_UNKNOWN = {
    "beta-binomial": (
        beta_binomial,
        {"trials": 9},
        (BETA, lambda x: x**1.5 * (1 - x) ** 3 / mp.beta(2.5, 4), [0, 1]),
        lambda y, x: mp.binomial(9, y) * x**y * (1 - x) ** (9 - y),
        [3, 0, 9, 4],
    ),
    "gamma-poisson": (
        gamma_poisson,
        {},
        (GAMMA, gamma_density, [0, 5, 50]),
        lambda y, x: x**y * mp.exp(-x) / mp.factorial(y),
        [4, 0, 17, 2],
    ),
    "gamma-exponential": (
        gamma_exponential,
        {},
        (GAMMA, gamma_density, [0, 2, 30]),
        lambda y, x: x * mp.exp(-x * y),
        [0.8, 0.0, 3.1, 1.9],
    ),
    "normal-mean": (
        normal_mean,
        {"noise_variance": 2.5},
        (NORMAL, lambda x: mp.npdf(x, -0.5, mp.sqrt(0.6)), [-8, 0, 8]),
        lambda y, x: mp.npdf(y, x, mp.sqrt(2.5)),
        [2.9, 0.4, 3.8, -1.0],
    ),
}


@pytest.mark.parametrize("name", ONE_UNKNOWN)
def test_one_unknown_against_quadrature(name):
    module, known, (prior, density, limits), likelihood, (*y, y_new) = ONE_UNKNOWN[name]

    def joint(x):
        return density(x) * prod(likelihood(each, x) for each in y)

    with mp.workdps(20):
        evidence = mp.quad(joint, limits)
        following = mp.quad(lambda x: joint(x) * likelihood(y_new, x), limits) / evidence
    after = module.posterior(y, prior=prior, **known)
    close = partial(pytest.approx, abs=1e-12)
    assert module.log_evidence(y, prior=prior, **known) == close(float(mp.log(evidence)))
    assert log_density(module.predictive(after, **known), y_new) == close(float(mp.log(following)))
    for x in (0.1, 0.4, 0.9):
        assert log_density(after, x) == close(float(mp.log(joint(x) / evidence)))


def test_dirichlet_multinomial_against_polyas_urn():
    """Every order of drawing four balls, each put back with one more of its colour."""
    total = {}
    for order in np.ndindex(3, 3, 3, 3):
        urn, chance = DIRICHLET.concentration.copy(), 1.0
        for colour in order:
            chance *= urn[colour] / urn.sum()
            urn[colour] += 1
        counts = tuple(np.bincount(order, minlength=3))
        total[counts] = total.get(counts, 0) + chance
    predictive = dirichlet_multinomial.predictive(DIRICHLET, trials=4)
    for counts, chance in total.items():
        evidence = dirichlet_multinomial.log_evidence(counts, prior=DIRICHLET)
        assert [evidence, log_density(predictive, counts)] == pytest.approx([np.log(chance)] * 2)


def test_normal_wishart_keeps_bayes_rule_in_scipys_densities():
    y = np.random.default_rng(0).normal(2, 1.5, (5, 2))
    after = normal_wishart.posterior(y, prior=NORMAL_WISHART)
    evidence = normal_wishart.log_evidence(y, prior=NORMAL_WISHART)
    for mu, Lambda in (([0, 1], [[2, 0.5], [0.5, 1]]), ([3, -1], [[0.2, -0.1], [-0.1, 0.7]])):
        covariance = np.linalg.inv(Lambda)
        joint = (
            stats.wishart(4.5, W_0).logpdf(Lambda)
            + stats.multivariate_normal([0.5, 1], covariance / 2).logpdf(mu)
            + stats.multivariate_normal(mu, covariance).logpdf(y).sum()
        )
        claim = log_density(after.precision_marginal, Lambda) + after.mean_given(Lambda).logpdf(mu)
        assert joint - claim == pytest.approx(evidence, abs=1e-11)


def test_normal_wishart_in_one_dimension_is_normal_gamma():
    y = np.array([2.9, 0.4, 3.8])
    prior = NormalWishart(mean=-0.5, pseudo_count=2, dof=5, scale_matrix=1 / 8)
    wide = normal_wishart.posterior(y[:, None], prior=prior)
    narrow = normal_gamma.posterior(y, prior=NORMAL_GAMMA)
    for a, b in (
        (wide.precision_marginal, narrow.precision_marginal),
        (wide.mean_marginal, narrow.mean_marginal),
        (normal_wishart.predictive(wide), normal_gamma.predictive(narrow)),
    ):
        assert log_density(a, 0.7) == pytest.approx(log_density(b, 0.7), abs=1e-12)


def rows(element, width):
    return st.lists(element, min_size=width, max_size=width)


COUNT, REAL = st.integers(0, 40), st.floats(-50, 50)
# Name -> the module, its settings, a prior, and one data point.
FAMILIES = {
    "beta-binomial": (beta_binomial, {"trials": 40}, BETA, COUNT),
    "gamma-poisson": (gamma_poisson, {}, GAMMA, COUNT),
    "gamma-exponential": (gamma_exponential, {}, GAMMA, st.floats(0, 50)),
    "dirichlet-multinomial": (dirichlet_multinomial, {}, DIRICHLET, rows(st.integers(1, 40), 3)),
    "normal-mean": (normal_mean, {"noise_variance": 2.5}, NORMAL, REAL),
    "normal-gamma": (normal_gamma, {}, NORMAL_GAMMA, REAL),
    "normal-wishart": (normal_wishart, {}, NORMAL_WISHART, rows(REAL, 2)),
}


@pytest.mark.parametrize("name", FAMILIES)
@settings(max_examples=15, deadline=None)
@given(data=st.data())
def test_the_evidence_is_the_product_of_the_predictives(name, data):
    module, known, prior, point = FAMILIES[name]
    y = data.draw(st.lists(point, max_size=4))
    total, belief = 0.0, prior
    for each in y:
        new = {"trials": sum(each)} if module is dirichlet_multinomial else known
        total += log_density(module.predictive(belief, **new), each)
        belief = module.posterior([each], prior=belief, **known)
    assert module.log_evidence(y, prior=prior, **known) == pytest.approx(
        total, rel=1e-10, abs=1e-10
    )


@settings(deadline=None)
@given(k=st.floats(0, 1e15), ratio=st.floats(1e-30, 1e3))
def test_the_poisson_density_keeps_its_digits(k, ratio):
    m = max(k, 1e-3) * ratio
    with mp.workdps(50):
        exact = float(k * mp.log(m) - m - mp.loggamma(mp.mpf(k) + 1))
    assert log_poisson(k, m) == pytest.approx(exact, rel=1e-13, abs=1e-13 + 1e-15 * abs(k - m))


@pytest.mark.parametrize("size", [10**3, 10**9, 10**15])
@mp.workdps(50)
def test_the_evidence_of_huge_counts(size):
    """The inputs' own rounding costs eps sqrt(size); sums of ln Gamma would cost eps size."""
    close = partial(pytest.approx, abs=1e-13 + 1e-14 * size**0.5)
    y, lg = [size + int(size**0.5), size - int(size**0.5) // 3], mp.loggamma
    a, b = mp.mpf(2.5) + sum(y), mp.mpf(4) + 6 * size - sum(y)
    ways = sum(mp.log(mp.binomial(3 * size, each)) for each in y)
    exact = ways + lg(a) + lg(b) - lg(a + b) - mp.log(mp.beta(2.5, 4))
    assert beta_binomial.log_evidence(y, 3 * size, prior=BETA) == close(float(exact))

    def gamma_ratio(a_0, b_0, a, b):
        return lg(a_0 + a) - lg(a_0) + a_0 * mp.log(b_0) - (a_0 + a) * mp.log(mp.mpf(b_0) + b)

    exact = gamma_ratio(3, 1 / size, sum(y), 2) - sum(lg(each + 1) for each in y)
    assert gamma_poisson.log_evidence(y, prior=Gamma(shape=3, rate=1 / size)) == close(float(exact))
    sure = Gamma(shape=size, rate=2 * size)
    exact = gamma_ratio(size, 2 * size, 2, 4)
    assert gamma_exponential.log_evidence([1, 3], prior=sure) == close(float(exact))


@mp.workdps(60)
def exact_normal_wishart(y, mu_0, kappa_0, nu_0, W_0):
    """W_N^-1 and the log evidence, by the subtracting form that float64 cannot afford."""
    (N, D), Y, m = y.shape, mp.matrix(y.tolist()), mp.matrix(list(mu_0))
    total, before = kappa_0 * m + Y.T * mp.ones(N, 1), mp.matrix(W_0) ** -1
    after = before + Y.T * Y + kappa_0 * m * m.T - total * total.T / (kappa_0 + N)
    gammas = sum(mp.loggamma((nu_0 + N - j) / 2) - mp.loggamma((nu_0 - j) / 2) for j in range(D))
    scales = nu_0 * mp.log(mp.det(before)) - (nu_0 + N) * mp.log(mp.det(after))
    rest = D * mp.log(mp.mpf(kappa_0) / (kappa_0 + N)) - N * D * mp.log(mp.pi)
    return np.array(after.tolist(), dtype=float), float(gammas + (scales + rest) / 2)


@pytest.mark.parametrize("prior_mean", [1e8, 0.0])
def test_data_near_1e8(prior_mean):
    y = 1e8 + np.random.default_rng(1).normal(size=(20, 2))
    close = partial(pytest.approx, rel=1e-12)

    prior = NormalWishart(mean=[prior_mean] * 2, pseudo_count=2, dof=4.5, scale_matrix=W_0)
    inverse, evidence = exact_normal_wishart(y, prior.mean, 2, 4.5, W_0)
    assert normal_wishart.posterior(y, prior=prior).inverse_scale_matrix == close(inverse)
    assert normal_wishart.log_evidence(y, prior=prior) == close(evidence)

    prior = UnivariateNormalGamma(mean=prior_mean, pseudo_count=2, shape=2.5, rate=4)
    inverse, evidence = exact_normal_wishart(y[:, :1], [prior_mean], 2, 5, [[1 / 8]])
    assert normal_gamma.posterior(y[:, 0], prior=prior).rate == close(inverse.item() / 2)
    assert normal_gamma.log_evidence(y[:, 0], prior=prior) == close(evidence)

    prior, r = Normal(mean=prior_mean, variance=0.6), y[:, 0] - prior_mean
    evidence = stats.multivariate_normal(np.zeros(20), 2.5 * np.eye(20) + 0.6).logpdf(r)
    assert normal_mean.log_evidence(y[:, 0], prior=prior, noise_variance=2.5) == close(evidence)


def test_values_are_frozen_copies():
    mine = np.array([1.0, 2.0])
    value = Dirichlet(concentration=mine)
    mine[0] = 5
    for each in (value, pickle.loads(pickle.dumps(value))):
        assert each.concentration.tolist() == [1, 2]
        assert not each.concentration.flags.writeable
    with pytest.raises(AttributeError):
        GAMMA.rate = 2
    with pytest.raises(TypeError):
        Gamma(3, 0.4)


def test_the_means_are_scipys():
    for each in (
        BETA,
        GAMMA,
        DIRICHLET,
        NORMAL_WISHART.precision_marginal,
        beta_binomial.predictive(BETA, trials=[3, 7]),
        gamma_poisson.predictive(GAMMA),
        gamma_exponential.predictive(GAMMA),
        gamma_exponential.predictive(Gamma(shape=0.5, rate=2)),
        dirichlet_multinomial.predictive(DIRICHLET, trials=5),
    ):
        assert each.mean == pytest.approx(each.to_scipy().mean())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gamma_poisson.posterior([1, -2], prior=GAMMA), r"counts .* got -2.0 at index \[1"),
        (lambda: gamma_poisson.log_evidence([1.5], prior=GAMMA), "counts .* whole .* got 1.5"),
        (lambda: gamma_poisson.posterior([[1, 2]], prior=GAMMA), r"counts .* got shape \(1, 2\)"),
        (lambda: gamma_poisson.posterior([1], prior=BETA), "prior must be an analytic.Gamma"),
        (lambda: gamma_poisson.posterior(1, prior=Gamma(shape=[1, 2], rate=1)), "one number"),
        (lambda: gamma_exponential.posterior([-0.1], prior=GAMMA), "times must be >= 0, got -0.1"),
        (lambda: beta_binomial.posterior([2, 7], 5, prior=BETA), "at most trials, got 7.0"),
        (lambda: beta_binomial.posterior([2, 3], [5], prior=BETA), r"trials .* shape \(2,\)"),
        (lambda: beta_binomial.predictive(BETA, trials=2.5), "trials .* whole .* got 2.5"),
        (lambda: dirichlet_multinomial.posterior([1, 2], prior=DIRICHLET), r"counts .* \(N, 3\)"),
        (lambda: normal_gamma.posterior([np.nan], prior=NORMAL_GAMMA), "y must be finite, got nan"),
        (lambda: normal_mean.posterior([1], prior=NORMAL, noise_variance=0), "noise_variance"),
        (lambda: normal_wishart.posterior(np.eye(3), prior=NORMAL_WISHART), r"y .* \(N, 2\)"),
        (lambda: Gamma(shape=2, rate=0), "rate must be > 0, got 0.0"),
        (lambda: Beta(a=[1, 2], b=[1, 2, 3]), r"broadcast, got a \(2,\), b \(3,\)"),
        (lambda: Dirichlet(concentration=[1]), "at least 2 entries"),
        (lambda: Wishart(dof=1, scale_matrix=W_0), "dof must be > 1 in 2 dimensions, got 1.0"),
        (lambda: Wishart(dof=3, scale_matrix=[[1, 2], [2, 1]]), "scale_matrix must be positive"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
