"""Each study of the judge can fail. Each finding that should agree fails at most once in 1,000."""

import json
from dataclasses import replace

import pytest

import conjucheck
from conjucheck import families
from conjucheck.checks import budget
from conjucheck.cli import main
from conjucheck.studies import false_alarms, power, real_runs
from conjucheck.studies.rates import Rate


def studied(study, runs=None, **options):
    return conjucheck.calibrate(study=study, runs=runs, jobs=1, **options)


def test_rates():
    assert Rate(0, 1000).interval == pytest.approx((0, 1 - 0.025 ** (1 / 1000)))
    assert not Rate(20, 1000).exceeds(0.01)  # p = 0.003
    assert Rate(22, 1000).exceeds(0.01)  # p = 0.0007
    assert not Rate(22, 1000).exceeds(0.01, tests=2)
    assert not Rate(0, 0).exceeds(0.01)


def test_false_alarms(monkeypatch):
    monkeypatch.setattr(false_alarms, "WEIGHTS", {1: 1.0})
    assert studied("false-alarms", 330).verdict == "agrees"
    monkeypatch.setattr(budget, "_SPENT", 50.0)
    assert studied("false-alarms", 60).verdict == "disagrees"


def test_a_resolution_that_boasts_is_found_out(monkeypatch):
    monkeypatch.setattr(power, "FRACTIONS", (1.0,))
    monkeypatch.setattr(power, "PROCEDURES", ("4 x 1,000",))
    assert studied("power", 44).verdict == "agrees"
    monkeypatch.setattr(budget, "POWER_Z", -1.0)
    assert studied("power", 20).verdict == "disagrees"


def test_real_runs_that_disagree_come_with_a_command(monkeypatch):
    case = families.example("line").make()
    wrong = replace(case, posterior={"w": case.posterior["w"].scaled(2)}, predictive={})
    monkeypatch.setattr(real_runs, "_case", lambda _: wrong)
    report = studied("nuts", 1)
    assert [f.verdict for f in report.findings] == ["disagrees", "inconclusive"]
    assert "conjucheck compare line --seed" in report.findings[0].hint


def test_a_mistake_that_is_none_is_reported_as_missed(monkeypatch):
    family = families.family("regression")
    harmless = replace(family.sampler_faults[0], slip="no fault", spoil=lambda x, case, rng: x)
    few = replace(
        family,
        mistakes=family.mistakes[:1],
        model_faults=family.model_faults[:1],
        sampler_faults=(family.sampler_faults[0], harmless),
    )
    monkeypatch.setitem(families.FAMILIES, "regression", few)
    report = studied("mistakes", family="regression")
    assert report.verdict == "disagrees"
    assert "3 named. Missed: no fault (regression; not caught)." in report.findings[0].message


def test_the_command_its_formats_and_too_few_runs(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(false_alarms, "WEIGHTS", {2: 1.0})
    path = tmp_path / "out.json"
    words = ["calibrate", "--study", "false-alarms", "--runs", "9", "--jobs", "1", "--seed", "3"]
    assert main([*words, "--json", "--report", str(path)]) == 3
    assert json.loads(capsys.readouterr().out)["tables"][0]["rows"][-1][:2] == ["all", 9]
    report = conjucheck.Report.load(path)
    assert report.tables == studied("false-alarms", 9, seed=3).tables
    report.save(tmp_path / "out.html")
    for page in (str(report), (tmp_path / "out.html").read_text()):
        assert "(0.00% to " in page


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"study": "powr"}, "Did you mean 'power'"),
        ({"family": "regresion"}, "Did you mean 'regression'"),
        ({"runs": 0}, "runs must be"),
        ({"runs": 2.5}, "runs must be"),
        ({"jobs": 0}, "jobs must be"),
        ({"seed": -1}, "seed must be"),
        ({"scheduler": " "}, "must be an address"),
        ({"scheduler": "never used", "jobs": 2}, "not both"),
        ({"model": "a.py", "family": "regression"}, "not both"),
        ({"model": "a.py", "study": "power"}, "takes no model"),
        ({"model": "absent.py"}, "Cannot read"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(conjucheck.InputError, match=words):
        conjucheck.calibrate(**options)
