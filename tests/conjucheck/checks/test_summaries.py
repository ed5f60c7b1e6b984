import numpy as np
import pytest
from arviz_stats.base import array_stats
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from conjucheck.checks import summaries

CALLS = [
    ("ess", {"method": "mean"}),
    ("ess", {"method": "bulk"}),
    ("ess", {"method": "tail", "prob": 0.05}),
    ("mcse", {"method": "sd"}),
    ("mcse", {"method": "quantile", "prob": 0.95}),
]


@given(
    rho=st.floats(-0.95, 0.99),
    apart=st.sampled_from([0, 0.02, 1]),
    chains=st.sampled_from([1, 4]),
    seed=st.integers(0, 1000),
)
def test_the_numbers_are_those_of_arvizs_public_path(rho, apart, chains, seed):
    noise = np.random.default_rng(seed).standard_normal((6, chains, 4500))
    series = signal.lfilter([1], [1, -rho], noise) + apart * np.arange(chains)[:, None]
    series /= series.std(axis=(1, 2), keepdims=True)
    for name, options in CALLS:
        expected = getattr(array_stats, name)(series, **options)
        assert getattr(summaries, name)(series, **options) == pytest.approx(expected, rel=1e-9)
