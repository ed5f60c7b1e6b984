"""The density and the forward draws, against SciPy."""

import signal

import numpy as np
import pymc as pm
import pytest
from scipy import stats

from pymc_models import forward
from pymc_models.density import LogDensity
from pymc_models.sampling import Sampler
from pymc_models.target import Target

Y = np.array([0.3, 1.9, 0.8])


def scale_model(rate=3.0, data=Y):
    with pm.Model() as model:
        tau = pm.Gamma("tau", alpha=2, beta=rate, initval=1.0)
        pm.Normal("y", 0.5, tau=tau, observed=pm.Data("data", data))
        pm.Normal("y_new", 0.5, tau=tau, shape=2)
        pm.Mixture("mixed", [0.5, 0.5], pm.Normal.dist([tau, tau + 10], 1e-3))
        pm.Deterministic("sd", tau**-0.5)
    return model


def test_the_density_has_no_jacobian_and_leaves_out_predictions():
    tau = np.array([0.2, 4.0, -1.0])
    density = LogDensity(Target(scale_model()))
    likelihood = stats.norm.logpdf(Y, 0.5, tau[:2, None] ** -0.5).sum(axis=1)
    expected = stats.gamma.logpdf(tau[:2], 2, scale=1 / 3) + likelihood
    assert density({"tau": tau})[:2] == pytest.approx(expected, rel=1e-13)
    assert not np.isfinite(density({"tau": tau})[2])
    slope = (1 + len(Y) / 2) / tau[:2] - 3 - np.sum((Y - 0.5) ** 2) / 2
    assert density.gradient("tau", {"tau": tau[:2]}) == pytest.approx(slope, rel=1e-13)


def test_each_forward_draw_follows_its_own_parameters():
    tau = np.geomspace(0.01, 1, 2000)
    target = Target(scale_model())
    drawn = forward.draw(target, ["y_new", "sd"], {"tau": tau}, len(tau), seed=1)
    assert drawn["sd"] == pytest.approx(tau**-0.5)
    assert (
        stats.kstest(((drawn["y_new"] - 0.5) / drawn["sd"][:, None]).ravel(), "norm").pvalue > 1e-6
    )
    offsets = forward.draw(target, ["mixed"], {"tau": tau}, len(tau), seed=1)["mixed"] - tau
    assert set(np.round(offsets, 1)) == {0, 10}


def test_ctrl_c_does_not_let_pymc_go_on_to_the_next_chain(monkeypatch):
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("mu"), observed=1.0)
    steps, step = [], pm.Metropolis.step

    def interrupted(self, point):
        steps.append(point)
        if len(steps) == 5:
            signal.raise_signal(signal.SIGINT)
        return step(self, point)

    monkeypatch.setattr(pm.Metropolis, "step", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a worker may ignore it
    try:
        with pytest.raises(KeyboardInterrupt):
            Sampler(Target(model)).run("metropolis", chains=2, draws=10, seed=0)
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(steps) == 5
