"""Real MCMC on every example. Each run raises a false alarm with probability at most 1e-6."""

import dataclasses

import joblib
import numpy as np
import pytest

import conjucheck
import pymc_models
from analytic import Gaussian, regression
from conjucheck import families
from conjucheck.checks import evidence
from conjucheck.judge import judge
from conjucheck.settings import Settings
from pymc_models.target import Target
from tests.conjucheck.problems import failing, rng, sinusoid


@pytest.mark.parametrize("name", families.EXAMPLES)
def test_every_example_agrees_on_both_routes(name):
    report = conjucheck.compare_example(name)
    assert report.verdict == "agrees", report
    assert max(report.resolution.mean, report.resolution.sd) <= 0.05
    assert report.resolution.exact < 1e-4
    assert {f.route for f in report.findings if f.verdict == "agrees"} >= {"exact", "statistical"}


def test_the_table_holds_every_entry_and_three_columns_that_agree():
    report = conjucheck.compare_example("sinusoid")
    rows = {f.quantity: f.rows for f in report.findings if f.route == "statistical"}
    assert [len(rows[name]) for name in ("m_N", "S_N", "sigma2_N")] == [10, 55, 13]
    for row in rows["m_N"] + rows["S_N"] + rows["sigma2_N"]:
        assert row.gradient == pytest.approx(row.closed_form, rel=1e-9)
        assert abs(row.mcmc - row.closed_form) < 6.5 * row.mcse  # 1e-10 a row


def test_a_seed_gives_the_same_numbers():
    first = conjucheck.compare_example("few-points", seed=5, resolution=0.2)
    assert conjucheck.compare_example("few-points", seed=5, resolution=0.2) == first
    assert conjucheck.compare_example("few-points", seed=6, resolution=0.2) != first


@pytest.mark.parametrize("sampler", ["nuts", "slice", "metropolis"])
def test_pymcs_own_samplers_agree_on_an_easy_problem(sampler):
    report = conjucheck.compare_example("line", sampler=sampler, resolution=0.25)
    assert (report.verdict, report.chains.sampler) == ("agrees", sampler), report


def test_metropolis_on_the_sinusoid_is_inconclusive():
    report = conjucheck.compare_example("sinusoid", sampler="metropolis", resolution=0.3)
    assert report.verdict == "inconclusive"
    assert "R-hat" in report.summary


@pytest.mark.parametrize("N", [0, 1])
def test_no_data_and_one_point(N):
    Phi, t, Phi_new = rng(N).normal(size=(N, 2)), rng(N).normal(size=(N, 1)), np.eye(2)
    prior = Gaussian(mean=[1, -2], covariance=[[2, 0.9], [0.9, 0.5]])
    posterior = regression.posterior(Phi, t, prior=prior, noise_precision=4)
    model = pymc_models.regression.build(
        Phi,
        t,
        prior_mean=prior.mean,
        prior_covariance=prior.covariance,
        noise_precision=4,
        Phi_new=Phi_new,
    )
    predictive = {"t_new": regression.predictive(Phi_new, posterior, noise_precision=4)}
    report = conjucheck.compare({"w": posterior}, model=model, predictive=predictive)
    assert report.verdict == "agrees", report


def test_a_wrong_formula_is_blamed_on_both_routes():
    case = sinusoid()
    report = conjucheck.compare({"w": case.posterior["w"].scaled(1.3)}, model=case.model)
    assert failing(report, "exact") == failing(report, "statistical") == {"S_N"}
    assert report.blame == "formula or model"


def test_a_sampler_crash_is_a_message():
    Phi = np.array([[1e200, 1.0], [1.0, 1e-200]])
    model = pymc_models.regression.build(
        Phi, [1e200, 1], prior_mean=[0, 0], prior_covariance=np.eye(2), noise_precision=1e100
    )
    report = conjucheck.compare(
        marginals={"w": Gaussian.isotropic(size=2, precision=1).scaled(2)}, model=model
    )
    assert report.verdict != "agrees"
    assert any("sampler stopped" in finding.message for finding in report.findings)


def test_a_real_report_survives_json(tmp_path):
    report = conjucheck.compare_example("line", resolution=0.3)
    report.save(tmp_path / "line.json")
    assert dataclasses.asdict(conjucheck.Report.load(tmp_path / "line.json")) == dataclasses.asdict(
        report
    )


@pytest.mark.parametrize("name", ["sinusoid", "reference-prior"])
def test_leave_one_out_is_tested_and_psis_decides_nothing(name):
    report = conjucheck.compare_example(name, loo=True, resolution=0.3)
    verdicts = {finding.quantity: finding.verdict for finding in report.findings}
    assert (report.verdict, verdicts["log_loo"], verdicts["PSIS-LOO"]) == (
        "agrees",
        "agrees",
        "skipped",
    )
    # Where PSIS is at its best, it is a witness of its own.
    easiest = min(report.tables[0].rows, key=lambda row: row[5])
    assert easiest[2] == pytest.approx(easiest[1], abs=0.05)


def test_a_wrong_leave_one_out_disagrees():
    right = sinusoid().leave_one_out()
    wrong = dataclasses.replace(right, log_density=right.log_density + 1e-6 * (np.arange(25) == 7))
    case = dataclasses.replace(sinusoid(), leave_one_out=lambda: wrong)
    assert failing(judge(case, Settings.of(exact_only=True, loo=True))) == {"log_loo"}


def test_smc_tells_a_right_evidence_from_a_wrong_one():
    case = families.example("beta-binomial").make()
    for error, verdict in ((0, "agrees"), (0.5, "disagrees")):
        claimed = case.log_evidence + error
        finding = evidence.against_smc(Target(case.model), claimed, "skipped", 1e-4, rng())
        assert finding.verdict == verdict


def test_all_the_examples_share_one_report_and_one_budget(monkeypatch, tmp_path):
    monkeypatch.setattr(
        families, "EXAMPLES", {n: families.EXAMPLES[n] for n in ("line", "few-points")}
    )
    monkeypatch.setattr(joblib, "cpu_count", lambda: 1)
    report = conjucheck.compare_all(resolution=0.3)
    alone = conjucheck.compare_example("line", resolution=0.3)
    assert [(part.title, part.verdict) for part in report.parts] == [
        ("line", "agrees"),
        ("few-points", "agrees"),
    ]
    assert report.parts[0].chains.z_limit > alone.chains.z_limit
    assert {finding.part for finding in report.findings} == {"line", "few-points"}
    report.save(tmp_path / "all.html")
    assert (tmp_path / "all.html").read_text().count('class="part"') == 2


def test_a_saved_trace_opens_in_arviz_and_is_judged_again(tmp_path):
    import arviz

    report = conjucheck.compare_example("line", save_trace=tmp_path / "draws.nc")
    trace = arviz.from_netcdf(tmp_path / "draws.nc")
    means = next(f for f in report.findings if f.quantity == "m_N" and f.rows).rows
    assert trace["posterior"]["w"].mean(("chain", "draw")).values == pytest.approx(
        [row.mcmc for row in means]
    )
    assert trace["sample_stats"]["diverging"].shape == (report.chains.chains, report.chains.draws)
    assert conjucheck.compare_example("line", draws=tmp_path / "draws.nc").verdict == "agrees"
