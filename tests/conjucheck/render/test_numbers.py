import math

import pytest

from conjucheck.render import numbers
from conjucheck.results import Row


@pytest.mark.parametrize(
    ("mcmc", "mcse", "text"),
    [
        (1.23456789, 0.00123, "1.2346 ± 0.0012"),
        (1.23456789, 0.00999, "1.235 ± 0.010"),
        (-0.00001, 0.012, "0.000 ± 0.012"),
        (12345.678, 123.0, "12350 ± 120"),
        (3.0, 1234.0, "0 ± 1200"),
        (1.23456e-9, 1.23e-11, "1.235e-09 ± 1.2e-11"),
        (1.23456e12, 1.23e10, "1.235e+12 ± 1.2e+10"),
        (1e300, 1e-300, "1.000000000000000e+300 ± 1.0e-300"),
        (1.23456, None, "1.235"),
        (1.23456, 0.0, "1.235"),
        (1.23456, math.inf, "1.235"),
        (math.nan, 0.1, "n/a"),
        (None, None, "n/a"),
    ],
)
def test_an_estimate_has_the_digits_that_its_error_supports(mcmc, mcse, text):
    assert numbers.estimate(Row(label="", closed_form=None, mcmc=mcmc, mcse=mcse)) == text


def test_an_exact_value_goes_two_digits_past_the_estimate():
    row = Row(label="", closed_form=math.pi, mcmc=3.14, mcse=0.012)
    assert numbers.exact(math.pi, row) == "3.14159"


def test_without_draws_a_small_difference_shows():
    row = Row(label="", closed_form=math.pi, gradient=math.pi * (1 + 1e-10))
    assert numbers.exact(row.closed_form, row) != numbers.exact(row.gradient, row)
