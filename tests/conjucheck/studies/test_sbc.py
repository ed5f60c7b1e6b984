"""Simulation-based calibration. Each test that should agree fails at most once in 1,000."""

import numpy as np
import pymc as pm
import pytest

import conjucheck
from conjucheck.cli import main
from conjucheck.studies import ranks, sbc
from pymc_models import native
from pymc_models.simulation import Chain, Simulator
from tests.conjucheck.problems import rng

# Observed values in a plain array, a transformed variable, and data that drive the likelihood.
MODEL = """
import numpy as np
import pymc as pm

def logp(value, sd):
    return pm.logp(pm.Normal.dist(0, sd), value)

with pm.Model() as model:
    sd = pm.LogNormal("sd", 0, 0.5)
    slip = pm.Data("slip", {slip})
    pm.CustomDist(
        "y",
        sd,
        slip,
        logp=lambda value, sd, slip: logp(value, sd),
        random=lambda sd, slip, rng, size: rng.normal(0, sd * slip, size),
        observed=np.ones(12),
    )
"""


def model(slip=1.0):
    namespace = {}
    exec(MODEL.format(slip=slip), namespace)
    return namespace["model"]


def test_a_right_model_agrees_compiles_once_and_is_left_as_it_was(monkeypatch):
    own, compiled, compile_model = model(), [], native.compile_kernel
    monkeypatch.setattr(native, "compile_kernel", lambda t: compiled.append(t) or compile_model(t))
    before = dict(own.rvs_to_values), own["y"].owner.inputs[0].get_value().bit_generator.state
    report = conjucheck.calibrate(own, runs=110, jobs=1)
    assert (report.verdict, len(compiled)) == ("agrees", 1)
    assert "would have been caught" in report.summary
    assert before == (own.rvs_to_values, own["y"].owner.inputs[0].get_value().bit_generator.state)
    assert (own.rvs_to_values[own["y"]].data == 1).all()


def test_draws_that_differ_from_the_density_disagree(tmp_path, capsys):
    (tmp_path / "model.py").write_text(MODEL.format(slip=1.5))
    assert main(["calibrate", str(tmp_path / "model.py"), "--runs", "60", "--jobs", "1"]) == 1
    assert "not uniform" in capsys.readouterr().out


def test_a_family_repeats_its_numbers_and_few_replicates_are_inconclusive():
    first, second = (conjucheck.calibrate(family="regression", runs=20, jobs=1) for _ in range(2))
    assert first.verdict == "inconclusive"
    assert first.tables == second.tables


def with_prior_as_posterior(monkeypatch, thinned=1, divergences=0):
    def sample(self, *, draws, seed, **_):
        sd = np.repeat(rng(seed).lognormal(0, 0.5, draws), thinned)[:draws]
        return Chain({"sd": sd}, -(np.log(sd) ** 2), divergences)

    monkeypatch.setattr(Simulator, "sample", sample)


def test_a_sampler_that_ignores_the_data_is_caught_by_the_log_density(monkeypatch):
    with_prior_as_posterior(monkeypatch)
    report = conjucheck.calibrate(model(), runs=150, jobs=1)
    assert "not uniform for log density." in report.findings[0].message


@pytest.mark.parametrize(
    ("sickness", "words"), [({"thinned": 400}, "ESS"), ({"divergences": 1}, "divergences")]
)
def test_unhealthy_replicates_are_inconclusive(monkeypatch, sickness, words):
    monkeypatch.setattr(sbc, "LEAST", 1)
    with_prior_as_posterior(monkeypatch, **sickness)
    report = conjucheck.calibrate(model(), runs=10, jobs=1)
    assert report.verdict == "inconclusive"
    assert words in report.findings[0].message


def test_uniform_ranks_pass_and_the_stated_resolution_is_caught(monkeypatch):
    """A test at exactly its stated rates would fail this about once in 1,000."""
    random = rng()
    mean, sd = ranks.resolution(200, 1)

    def rejected(shift, scale):
        draws = random.normal(shift, scale, (ranks.KEPT, 200))
        seen = ranks.of_truth(random.standard_normal(200), draws, random)
        return ranks.uniformity(seen[:, None]).rejected.any()

    assert sum(rejected(0, 1) for _ in range(300)) <= 3
    for error in [(mean, 1), (0, 1 + sd), (0, 1 - sd)]:
        assert sum(not rejected(*error) for _ in range(50)) <= 4
    tied = ranks.of_truth(np.ones(2000), np.ones((ranks.KEPT, 2000)), random)
    assert set(tied) == set(range(ranks.KEPT + 1))


@pytest.mark.parametrize(
    ("unknown", "words"),
    [
        (lambda: pm.Flat("x"), "'x' has no draws"),
        (lambda: pm.Potential("wall", -pm.Normal("x")), "potential 'wall'"),
        (lambda: pm.Poisson("x", 3), "discrete 'x'"),
        (lambda: 0.0, "needs an observed variable"),
    ],
)
def test_a_model_that_cannot_be_simulated_is_refused(unknown, words):
    with pm.Model() as own:
        pm.Normal("y", unknown(), observed=[0.3])
    with pytest.raises(ValueError, match=words):
        conjucheck.calibrate(own)


@pytest.mark.parametrize(
    ("code", "words"),
    [("x = 1", "must define `model`"), ("\n1 / 0", ":2: ZeroDiv"), ("model = 3", "pymc.Model")],
)
def test_a_file_without_a_model_is_bad_input(tmp_path, capsys, code, words):
    (tmp_path / "model.py").write_text(code)
    assert main(["calibrate", str(tmp_path / "model.py")]) == 2
    assert words in capsys.readouterr().err
