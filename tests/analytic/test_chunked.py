"""Chunks that are read anew give what the rows in memory give, and what mpmath gives."""

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytic import Gaussian, IndispensableRowError, InputError, basis, cross_validation, evidence
from analytic.chunked import Chunked


def chunked(Phi, t, height, low=None, passes=None):
    def read():
        if passes is not None:
            passes.append(1)
        for start in range(0, len(t), height):
            rows = slice(start, start + height)
            yield Phi[rows], t[rows], None if low is None else low[rows]

    return Chunked(read, rows=len(t), columns=Phi.shape[1])


def problem(N, M, seed=0):
    rng = np.random.default_rng(seed)
    Phi = rng.normal(size=(N, M))
    return Phi, Phi.sum(axis=1) + rng.normal(size=N)


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(3, 30), st.integers(1, 7))
def test_any_chunking_keeps_13_digits(seed, height, degree):
    rng = np.random.default_rng(seed)
    x, t = rng.uniform(5, 10, 24), rng.normal(size=24)
    Phi, low = basis.polynomial(x, degree=degree), basis.polynomial_low(x, degree=degree)
    got = chunked(Phi, t, height, low).unknown_noise("reference").marginal
    with mpmath.workdps(80):
        A = mpmath.matrix([[mpmath.mpf(v) ** k for k in range(degree + 1)] for v in x])
        b, S = mpmath.matrix(t), (A.T * A) ** -1
        w = S * (A.T * b)
        s = mpmath.norm(b - A * w) / mpmath.sqrt(23 - degree)
        errors = np.array([float(s * mpmath.sqrt(S[j, j])) for j in range(degree + 1)])
    np.testing.assert_allclose(got.scale, errors, rtol=1e-13)
    mean = np.array([float(v) for v in w])
    assert (np.abs(got.mean - mean) <= 1e-13 * np.maximum(np.abs(mean), errors)).all()


def test_well_conditioned_rows_take_two_passes():
    Phi, t = problem(5000, 4)
    passes = []
    got = chunked(Phi, t, 700, passes=passes).unknown_noise("reference")
    np.testing.assert_allclose(got.weights.mean, np.linalg.lstsq(Phi, t)[0], rtol=1e-12)
    assert len(passes) == 2


@pytest.mark.parametrize("lone", [0, 1, 3])
@pytest.mark.parametrize("known", [True, False])
def test_leave_one_out_refits_rows_of_high_leverage(lone, known):
    Phi, t = problem(30, 4)
    for j in range(lone):
        Phi[9 * j + 2, j] = 1e4
    data = chunked(Phi, t, 7)
    prior, beta = (Gaussian.isotropic(size=4, precision=0.1), 2.0) if known else ("reference", None)
    posterior = data.known_noise(prior, beta) if known else data.unknown_noise(prior)
    got = data.leave_one_out(prior, posterior, beta)
    whole = cross_validation.leave_one_out(Phi, t, prior=prior, noise_precision=beta)
    assert got == pytest.approx((whole.total, np.sqrt(np.mean((t - whole.mean) ** 2))), rel=1e-9)


def test_an_indispensable_row_is_named_by_its_place_among_all():
    Phi, t = problem(30, 3)
    Phi[:, 2] = np.arange(30) == 17
    data = chunked(Phi, t, 7)
    with pytest.raises(IndispensableRowError, match="point 17"):
        data.leave_one_out("reference", data.unknown_noise("reference"))


def test_the_evidence_has_the_same_peak():
    Phi, t = problem(40, 3)
    got, whole = chunked(Phi, t, 2).maximise_evidence(), evidence.maximise(Phi, t)
    for name in ("prior_precision", "noise_precision", "log_evidence", "effective_parameters"):
        assert getattr(got, name) == pytest.approx(getattr(whole, name), rel=1e-10)


def test_rows_that_cannot_be_read_twice_are_refused():
    once = iter([(*problem(10, 2), None)])
    with pytest.raises(InputError, match="10 rows on every pass, got 0"):
        Chunked(lambda: once, rows=10, columns=2).unknown_noise("reference")
