from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from analytic import basis
from tests.analytic.oracle import digits
from tests.analytic.problems import DIGITS


def test_linear_puts_the_bias_first():
    assert basis.linear([2, 3]).tolist() == [[1, 2], [1, 3]]
    assert basis.linear([[2, 3]]).tolist() == [[1, 2, 3]]
    assert basis.linear([[2, 3]], bias=False).tolist() == [[2, 3]]


@given(st.floats(1e-3, 1e3), st.sampled_from([-1, 1]), st.integers(0, 15))
def test_powers_are_rounded_once_and_the_low_part_holds_the_rest(size, sign, degree):
    x = sign * size
    high, low = basis.polynomial(x, degree=degree)[0], basis.polynomial_low(x, degree=degree)[0]
    assert len(high) == degree + 1
    for j in range(degree + 1):
        power = Fraction(x) ** j
        assert high[j] == float(power)
        # Each product adds at most two roundings at 106 bits.
        assert abs(Fraction(high[j]) + Fraction(low[j]) - power) <= abs(power) * j / 2**105


@pytest.mark.parametrize("bias", [True, False])
def test_polynomial_in_several_inputs_matches_scikit_learn(bias):
    from sklearn.preprocessing import PolynomialFeatures

    x = np.random.default_rng(0).normal(size=(5, 3))
    expected = PolynomialFeatures(3, include_bias=bias).fit_transform(x)
    assert digits(basis.polynomial(x, degree=3, bias=bias), expected) >= DIGITS


@pytest.mark.parametrize("shape", [(), (2,)])
def test_gaussian_and_sigmoid_match_libraries(shape):
    from sklearn.metrics.pairwise import rbf_kernel

    rng = np.random.default_rng(0)
    x, centres = rng.normal(size=(5, *shape)), rng.normal(size=(3, *shape))
    X, mu = x.reshape(5, -1), centres.reshape(3, -1)
    bumps = np.column_stack([np.ones(5), rbf_kernel(X, mu, gamma=1 / (2 * 0.7**2))])
    assert digits(basis.gaussian(x, centres=centres, width=0.7), bumps) >= DIGITS
    steps = [[expit((p[d] - c[d]) / 0.7) for d in range(len(p)) for c in mu] for p in X]
    assert digits(basis.sigmoid(x, centres=centres, width=0.7, bias=False), steps) >= DIGITS


@pytest.mark.filterwarnings("error")
def test_far_inputs_saturate_quietly():
    far = [-1e200, 1e200]
    assert basis.sigmoid(far, centres=[0], width=1).tolist() == [[1, 0], [1, 1]]
    assert basis.gaussian(far, centres=[0], width=1).tolist() == [[1, 0], [1, 0]]


def test_no_inputs_give_no_rows():
    assert basis.linear([]).shape == (0, 2)
    assert basis.polynomial([], degree=3).shape == (0, 4)
    assert basis.gaussian([], centres=[0, 1], width=1).shape == (0, 3)
