import json
import math
import pickle

import numpy as np
import pytest

from analytic import RankDeficientError, basis, least_squares, regression
from tests.analytic import oracle
from tests.analytic.oracle import digits, exact, mp
from tests.analytic.problems import DIGITS, REFINED_DIGITS, generic, polynomial

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{k}" for k in range(1, 6)]


def test_maximum_likelihood_matches_statsmodels():
    from statsmodels.regression.linear_model import OLS

    Phi, t, *_ = generic(N=30)
    fit = OLS(t, Phi).fit()
    w, beta = least_squares.weights(Phi, t), least_squares.noise_precision(Phi, t)
    assert digits(w, fit.params) >= DIGITS
    assert digits(beta, 30 / fit.ssr) >= DIGITS
    assert digits(least_squares.cost(Phi, t, w), fit.ssr / 2) >= DIGITS
    assert digits(least_squares.log_likelihood(Phi, t, w, noise_precision=beta), fit.llf) >= DIGITS


@pytest.mark.parametrize(("N", "penalty"), [(9, 0.3), (2, 0.3), (9, 0)])
def test_ridge_matches_scikit_learn(N, penalty):
    from sklearn.linear_model import Ridge

    Phi, t, *_ = generic(N=N)
    expected = Ridge(alpha=penalty, fit_intercept=False, solver="svd").fit(Phi, t).coef_
    assert digits(least_squares.ridge(Phi, t, penalty=penalty), expected) >= DIGITS


def test_gradients_match_differentiation():
    Phi, t, w, _, beta = generic()

    def cost(*v):
        return mp.norm(exact(t) - exact(Phi) * mp.matrix(v)) ** 2 / 2

    slope = np.array([mp.diff(cost, w.tolist(), n) for n in np.eye(4, dtype=int).tolist()], float)
    assert digits(least_squares.gradient(Phi, t, w), slope) >= DIGITS
    got = least_squares.log_likelihood_gradient(Phi, t, w, noise_precision=beta)
    assert digits(got, -beta * slope) >= DIGITS


@pytest.mark.parametrize("problem", [generic(), polynomial(20)], ids=["easy", "hard"])
def test_pseudo_inverse_matches_mpmath(problem):
    Phi = exact(problem.Phi)
    expected = oracle.rounded((Phi.T * Phi) ** -1 * Phi.T)
    error = np.abs(least_squares.pseudo_inverse(problem.Phi) - expected)
    assert (error.max(axis=1) <= 10.0**-DIGITS * np.abs(expected).max(axis=1)).all()


def test_residuals_keep_their_digits_on_data_far_from_zero():
    rng = np.random.default_rng(0)
    Phi = basis.linear(rng.normal(size=30))
    t = Phi @ [1e8, 2.0] + rng.normal(size=30)
    w, _ = oracle.least_squares(Phi, t)
    squares = float(mp.norm(exact(t) - exact(Phi) * w) ** 2)
    assert digits(least_squares.weights(Phi, t), w) >= REFINED_DIGITS
    assert digits(least_squares.noise_precision(Phi, t), 30 / squares) >= REFINED_DIGITS


def test_huge_residuals_leave_the_weights_exact():
    # A sixth difference annihilates every polynomial of degree 5, so these weights are exact.
    Phi, w = basis.polynomial(np.arange(30), degree=5), np.array([3.0, -1, 4, -1, 5, -9])
    t = Phi @ w
    t[10:17] += 1e9 * np.array([1, -6, 15, -20, 15, -6, 1])
    assert digits(least_squares.weights(Phi, t), w) >= REFINED_DIGITS


def test_low_parts_recover_the_fit_to_exact_powers():
    x = np.linspace(3.1, 9.2, 30)
    powers = mp.matrix([[mp.mpf(value) ** j for j in range(11)] for value in x])
    w, inverse = oracle.least_squares(powers, np.sin(x))
    Phi, low = basis.polynomial(x, degree=10), basis.polynomial_low(x, degree=10)
    posterior = regression.flat_posterior(Phi, np.sin(x), noise_precision=1, Phi_low=low)
    assert digits(posterior.mean, w) >= REFINED_DIGITS
    assert oracle.matrix_digits(posterior.covariance, inverse) >= REFINED_DIGITS


@pytest.mark.parametrize("name", NIST)
def test_nist_certified_values(shared_data, name):
    certified = json.loads((shared_data / "nist" / "certified.json").read_text())[name]
    table = np.genfromtxt(shared_data / "nist" / f"{name}.csv", delimiter=",", names=True)
    x = np.column_stack([table[column] for column in certified["columns"]])
    form = {"degree": certified.get("degree") or 1, "bias": certified["intercept"]}
    Phi, low, t = basis.polynomial(x, **form), basis.polynomial_low(x, **form), table["y"]

    w = least_squares.weights(Phi, t, Phi_low=low)
    assert digits(w, np.array(certified["coefficients"], float)) >= REFINED_DIGITS
    if float(certified["residual_sd"]) > 0:
        N, M = Phi.shape
        unbiased = least_squares.noise_precision(Phi, t, Phi_low=low) * (N - M) / N
        sd = regression.flat_posterior(Phi, t, noise_precision=unbiased, Phi_low=low).sd
        assert digits(sd, np.array(certified["standard_errors"], float)) >= REFINED_DIGITS


@pytest.mark.parametrize("t", [[1, 4, 7, 10], [0, 0, 0, 0], [0.1, 0.7]])
def test_an_exact_fit_has_infinite_noise_precision(t):
    assert least_squares.noise_precision(basis.linear(range(len(t))), t) == math.inf


@pytest.mark.parametrize("unit", [1e-160, 1e160])
def test_units_whose_squares_leave_float64(unit):
    Phi, t, *_ = generic()
    Phi = Phi * [1, unit, 1, 1]
    w, _ = oracle.least_squares(exact(Phi) * mp.diag([1, 1 / mp.mpf(unit), 1, 1]), t)
    assert digits(least_squares.weights(Phi, t) * [1, unit, 1, 1], w) >= DIGITS


@pytest.mark.parametrize("N", [12, 5000])
@pytest.mark.parametrize(
    ("build", "columns", "redundant"),
    [
        (lambda a, b, c: [a, b, a], (0, 2), (2,)),
        (lambda a, b, c: [a, 0 * b, c], (1,), (1,)),
        (lambda a, b, c: [a, b, 1e9 * (a / 3 - b / 7), c], (0, 1, 2), (2,)),
        (lambda a, b, c: [a, 2 * a, b, c, -c], (0, 1, 3, 4), (1, 4)),
        (lambda a, b, c: [a**0, b, c > 0, c <= 0], (0, 2, 3), (3,)),
        (lambda a, b, c: [0 * a, 0 * b], (0, 1), (0, 1)),
    ],
)
def test_dependent_columns_are_named(N, build, columns, redundant):
    Phi = np.column_stack(build(*np.random.default_rng(0).normal(size=(3, N))))
    with pytest.raises(RankDeficientError, match=r"Phi .* rank deficient") as caught:
        least_squares.weights(Phi, np.arange(N))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.columns, error.redundant) == (columns, redundant)


@pytest.mark.parametrize(("N", "redundant"), [(0, (0, 1, 2, 3)), (2, (2, 3))])
def test_too_few_rows_are_rank_deficient(N, redundant):
    with pytest.raises(RankDeficientError) as caught:
        least_squares.pseudo_inverse(generic(N=N).Phi)
    assert caught.value.redundant == redundant
