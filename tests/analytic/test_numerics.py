import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from analytic import regression
from analytic.numerics import double_double as dd
from analytic.numerics import solver
from analytic.numerics.double_double import Pair
from analytic.numerics.factor import Factor
from analytic.numerics.rows import Rows
from tests.analytic import oracle
from tests.analytic.oracle import digits, exact, matrix_digits, mean_digits, mp, rounded
from tests.analytic.problems import DIGITS, Problem, generic


@given(st.integers(0, 2**32), st.sampled_from([1, 5, 200]), st.sampled_from([0, 40]))
def test_matmul_has_thirty_digits_in_any_units(seed, inner, unit_range):
    rng = np.random.default_rng(seed)
    units = 10.0 ** rng.uniform(-unit_range, unit_range, inner)
    a, b = rng.normal(size=(3, inner)) * units, rng.normal(size=(inner, 2)) / units[:, None]
    high, low = dd.matmul(Pair(a), Pair(b))
    error = rounded(exact(high) + exact(low) - exact(a) * exact(b))
    assert (np.abs(error) <= 1e-30 * (np.abs(a) @ np.abs(b))).all()


@pytest.mark.parametrize("offset", [0, 30, 1e7], ids=["gram", "qr", "corrected"])
def test_many_rows_match_mpmath_on_any_number_of_threads(offset):
    # k copies of a few rows are those rows with k times the precision, which mpmath can afford.
    problem, k = generic(N=16, M=8, offset=offset), 8200
    m_N, S_N = problem._replace(beta=problem.beta * k).exact_posterior()
    tall = problem._replace(Phi=np.tile(problem.Phi, (k, 1)), t=np.tile(problem.t, k))
    posterior = tall.posterior()
    assert mean_digits(posterior.mean, m_N, S_N) >= DIGITS
    assert matrix_digits(posterior.covariance, S_N) >= DIGITS
    with threadpool_limits(1):
        assert mean_digits(tall.posterior().mean, m_N, S_N) >= DIGITS


@pytest.mark.parametrize(("offset", "copies"), [(0, 1), (1e7, 1), (0, 2000)])
def test_weighted_rows_with_several_outputs(offset, copies):
    rng = np.random.default_rng(0)
    Phi, T, weights = generic(offset=offset).Phi, rng.normal(size=(9, 2)), rng.uniform(1, 9, (9, 1))
    A, B, precision = (np.tile(array, (copies, 1)) for array in (Phi, T, weights))
    got = solver.solve(Rows(Pair(A), Pair(B), precision)).weights.high
    root = mp.diag([mp.sqrt(weight) for weight in weights[:, 0]])
    for p in range(2):
        expected, _ = oracle.least_squares(root * exact(Phi), root * exact(T[:, p]))
        assert digits(got[:, p], expected) >= DIGITS


@pytest.mark.parametrize("smallest", [0.9, 1e-2, 1e-4])
def test_a_wide_factors_condition_is_never_much_understated(smallest):
    rng = np.random.default_rng(0)
    turn = np.linalg.qr(rng.normal(size=(100, 100))).Q
    R = np.linalg.qr(np.r_[smallest, rng.uniform(1, 2, 99)][:, None] * turn, mode="r")
    assert Factor.of(Pair(R)).condition >= np.linalg.cond(R / np.abs(R).max(axis=0))


def test_a_wide_fit_with_a_weight_near_zero_matches_exact_arithmetic():
    # Repeated rows repeat their rounding errors, which then do not average out.
    rng, M, k = np.random.default_rng(0), 70, 20
    Phi = rng.normal(size=(3 * M, M))
    t = Phi @ np.r_[0, rng.normal(0, 30, M - 1)] + rng.normal(size=3 * M)
    problem = Problem(Phi, t, np.zeros(M), 1e4 * np.eye(M), float(k))
    tall = problem._replace(Phi=np.tile(Phi, (k, 1)), t=np.tile(t, k), beta=1.0)
    assert mean_digits(tall.posterior().mean, *problem.exact_posterior()) >= DIGITS


def test_a_thousand_updates_match_mpmath():
    problem = generic(N=1000, M=6)
    m_N, S_N = problem.exact_posterior()
    belief = problem.prior
    for phi, t in zip(problem.Phi, problem.t, strict=True):
        belief = regression.update(belief, phi, t, noise_precision=problem.beta)
    assert mean_digits(belief.mean, m_N, S_N) >= DIGITS
    assert matrix_digits(belief.covariance, S_N) >= DIGITS
