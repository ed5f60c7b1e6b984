import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from analytic import Gaussian, InputError, basis, evidence, regression
from tests.analytic.problems import generic, polynomial


def log_evidence(Phi, t, alpha, beta):
    prior = Gaussian.isotropic(size=Phi.shape[1], precision=alpha)
    return regression.log_evidence(Phi, t, prior=prior, noise_precision=beta)


@pytest.mark.parametrize(("N", "M"), [(30, 4), (200, 20)])
def test_the_maximum_is_bayesian_ridges(N, M):
    from sklearn.linear_model import BayesianRidge

    Phi, t, *_ = generic(N=N, M=M)
    flat = dict.fromkeys(("alpha_1", "alpha_2", "lambda_1", "lambda_2"), 0)
    theirs = BayesianRidge(fit_intercept=False, tol=1e-14, compute_score=True, **flat).fit(Phi, t)
    ours = evidence.maximise(Phi, t)
    assert ours.converged
    np.testing.assert_allclose(
        [ours.prior_precision, ours.noise_precision, ours.log_evidence, *ours.posterior.mean],
        [theirs.lambda_, theirs.alpha_, theirs.scores_[-1], *theirs.coef_],
        rtol=1e-10,
    )


@pytest.mark.parametrize(
    ("problem", "held"),
    [
        (polynomial(100, degree=7), {}),
        (generic(N=9), {"noise_precision": 11.1}),
        (generic(N=9), {"prior_precision": 0.005}),
        (generic(N=4, M=9), {"noise_precision": 11.1}),
        (generic(N=20, unit_range=6), {}),
    ],
)
def test_no_direct_search_finds_more(problem, held):
    Phi, t, *_ = problem
    ours = evidence.maximise(Phi, t, **held)
    found = {"prior_precision": ours.prior_precision, "noise_precision": ours.noise_precision}
    assert ours.converged
    assert found | held == found
    free = [name for name in found if name not in held]

    def cost(logs):
        return -log_evidence(Phi, t, *(found | dict(zip(free, np.exp(logs), strict=True))).values())

    start = np.log([found[name] for name in free]) + 0.5
    best = optimize.minimize(
        cost, start, method="Nelder-Mead", options={"xatol": 1e-5, "fatol": 1e-9}
    )
    assert -best.fun == pytest.approx(ours.log_evidence, abs=1e-8)
    np.testing.assert_allclose(best.x, start - 0.5, atol=1e-4)


@given(st.integers(0, 2**32), st.integers(2, 12), st.integers(1, 6), st.sampled_from([0, 3]))
def test_the_peak_is_the_highest_of_any(seed, N, M, unit_range):
    Phi, t, *_ = generic(seed, N, M, unit_range=unit_range)
    best = evidence.maximise(Phi, t)
    for alpha, beta in 10 ** np.random.default_rng(seed).uniform([-6, -2], [6, 2], (15, 2)):
        assert log_evidence(Phi, t, alpha, beta) <= best.log_evidence + 1e-9


@pytest.mark.parametrize(
    ("t", "words"),
    [([1, -1, -1, 1], "rises with alpha"), ([0.1, 0.4, 0.7, 1.0], "rises with beta")],
)
def test_a_maximum_at_infinity_has_not_converged(t, words):
    best = evidence.maximise(basis.linear([0, 1, 2, 3]), t)
    assert not best.converged
    assert words in best.message


@pytest.mark.parametrize(("N", "M"), [(9, 4), (3, 5)])
def test_gamma_and_the_kernel_are_the_textbooks(N, M):
    Phi, t, *_, beta = generic(N=N, M=M)
    prior, new = Gaussian.isotropic(size=M, precision=0.4), generic(1, N=2, M=M).Phi
    lambdas = np.linalg.eigvalsh(beta * Phi.T @ Phi)
    gamma = evidence.effective_parameters(Phi, prior=prior, noise_precision=beta)
    assert gamma == pytest.approx(np.sum(lambdas / (0.4 + lambdas)), rel=1e-12)
    betas = np.geomspace(0.5, 9, N)
    post = regression.posterior(Phi, t, prior=prior, noise_precision=betas)
    kernel = regression.equivalent_kernel(new, Phi, post, noise_precision=betas)
    np.testing.assert_allclose(kernel @ t, new @ post.mean, rtol=1e-12)


def test_model_probabilities_follow_bayes_rule_however_small_the_evidence():
    scores = {"line": -5000.0, "cubic": -5000.0 + np.log(3)}
    assert evidence.model_probabilities(scores) == pytest.approx({"line": 0.25, "cubic": 0.75})
    even = evidence.model_probabilities(scores, prior={"cubic": 1, "line": 3})
    assert even == pytest.approx({"line": 0.5, "cubic": 0.5})


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: evidence.maximise(np.eye(2), [0, 0]), "t must have an entry other than zero"),
        (
            lambda: evidence.maximise(np.eye(2), [1, 2], prior_precision=1, noise_precision=1),
            "both",
        ),
        (lambda: evidence.maximise(np.eye(2), [1, 2], noise_precision=0), "> 0, got 0"),
        (lambda: evidence.model_probabilities({}), "one or more models"),
        (lambda: evidence.model_probabilities({"a": 1}, prior={"b": 1}), r"each of \['a'\]"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(InputError, match=words):
        call()
