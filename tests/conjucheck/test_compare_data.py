"""`compare` on tables. Each sampled run has a false-alarm rate of 1e-6."""

import dataclasses
import json

import numpy as np
import pandas as pd
import pytest

import conjucheck
from conjucheck.cli import main
from conjucheck.data import sources, twins
from conjucheck.data.regression import regress
from conjucheck.judge import judge
from conjucheck.settings import Settings
from tests.conjucheck.problems import rng


def raw(N):
    """A quadratic in millions, with noise a ten-thousandth of the signal."""
    x = rng(N).uniform(1e5, 3e6, N)
    return pd.DataFrame({"x": x, "y": 7e-7 * x - 3e-15 * x**2 + rng(N, 1).normal(0, 2e-4, N)})


def verdicts(report, route):
    return {finding.verdict for finding in report.findings if finding.route == route}


@pytest.mark.parametrize("N", [40, 30_000])
def test_badly_scaled_data_agree_on_both_routes(N):
    report = conjucheck.compare_data(raw(N), formula="y ~ x", basis="polynomial:2", resolution=0.2)
    assert verdicts(report, "exact") == verdicts(report, "statistical") == {"agrees"}, report
    assert any(f.quantity == "reduced model" for f in report.findings) == (N > 500)
    assert report.plots[0].data["x_label"] == "x"


def test_a_strong_prior_with_known_noise_through_the_command(tmp_path, capsys):
    raw(600).to_csv(tmp_path / "raw.csv", index=False)
    options = ["--prior-precision", "1e16", "--noise-precision", "4", "--resolution", "0.2"]
    command = ["compare", str(tmp_path / "raw.csv"), "--formula", "y ~ x", "--loo", "--json"]
    assert main([*command, *options]) == 0
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert "m_N[Intercept]" in {row["label"] for f in findings for row in f["rows"]}
    assert {f["verdict"] for f in findings if f["route"] == "exact"} == {"agrees"}


@pytest.mark.parametrize("rows", [0, 1])
def test_a_reduced_model_must_equal_the_full_one(rows):
    problem = regress(sources.open_source(raw(900)), formula="y ~ x", noise_precision=1e4)
    case = twins.case(problem)
    case.model["zero_rows"].set_value(case.model["zero_rows"].get_value() + rows)
    report = judge(dataclasses.replace(case, predictive={}), Settings.of(exact_only=True))
    assert report.verdict == ("inconclusive" if rows else "agrees")


def test_an_exact_fit_is_refused():
    with pytest.raises(conjucheck.InputError, match="exact to rounding"):
        conjucheck.compare_data({"x": np.arange(9.0), "y": 2 * np.arange(9.0)}, formula="y ~ x")


def test_a_file_needs_a_formula(capsys):
    assert main(["compare", "data.csv"]) == 2
    assert "--formula" in capsys.readouterr().err


def test_bayes_rule_holds_on_filip_in_its_own_coordinates(shared_data):
    path = shared_data / "nist" / "Filip.csv"
    report = conjucheck.compare_data(path, formula="y ~ x", basis="polynomial:10", exact_only=True)
    assert report.verdict == "agrees", report
