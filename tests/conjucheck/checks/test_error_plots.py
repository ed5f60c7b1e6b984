import numpy as np
import pytest
from scipy import signal, stats

import conjucheck
from analytic import Gaussian
from conjucheck.checks.error_plots import BAND, ecdf_errors


@pytest.mark.parametrize("rho", [-0.5, 0.0, 0.8])
def test_the_band_holds_right_draws_as_often_as_stated(rho):
    """Fails wrongly less than once in 1,000."""
    runs, rng = 2000, np.random.default_rng(0)
    noise = rng.standard_normal((runs, 4, 1100)) * np.sqrt(1 - rho**2)
    difference, band = ecdf_errors(signal.lfilter([1], [1, -rho], noise)[..., 100:], curves=1)
    outside = (np.abs(difference) > band).any(axis=1).sum()
    assert outside <= stats.binom.isf(1e-3, runs, 1 - BAND)


def test_the_figures_show_a_wrong_variance():
    """The fault is some 20 Monte Carlo errors, so chance cannot hide it."""
    claim = Gaussian(mean=[1.0, 2.0, 3.0], covariance=np.diag([1.0, 4.0, 9.0]))
    z = np.random.default_rng(0).standard_normal((4, 2000, 3)) * [1, 1.2, 1]
    report = conjucheck.compare({"w": claim}, draws={"w": claim.unwhiten(z)})
    plots = {plot.kind: plot.data for plot in report.plots}

    cells = np.array(plots["covariance"]["z"], dtype=float)
    assert np.argwhere(np.abs(cells) > 10).tolist() == [[1, 1]]
    ecdf = plots["ecdf"]
    assert "coordinate 1" in ecdf["label"]
    brute = (z[..., 1].reshape(-1, 1) < stats.norm.ppf(ecdf["p"])).mean(axis=0) - ecdf["p"]
    assert ecdf["difference"] == pytest.approx(brute, abs=1e-12)
    assert (np.abs(brute) > ecdf["band"]).any()
    assert plots["convergence"]["sd"][-1] == pytest.approx(
        np.sqrt(np.mean((z.std((0, 1)) - 1) ** 2))
    )
