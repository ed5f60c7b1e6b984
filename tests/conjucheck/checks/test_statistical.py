"""The statistical route, on chains whose law is known exactly."""

import arviz as az
import numpy as np
import pytest
from scipy import stats

import conjucheck
from analytic import Gaussian
from conjucheck.checks import budget, looks
from conjucheck.checks.subjects import bind
from conjucheck.claims.draws import Draws
from conjucheck.settings import Settings
from conjucheck.studies import synthetic
from tests.conjucheck.problems import failing, hints, rng, sinusoid

PAIR = Gaussian(mean=[1.0, -2.0], covariance=[[2.0, 0.9], [0.9, 0.5]])


def judged(claim, values, **options):
    return conjucheck.compare({"w": claim}, draws={"w": values}, **options)


def test_false_alarms_stay_under_the_stated_rate():
    """A judge that sat exactly at its stated rates would fail this test once in 500."""
    runs, alarms = 0, {0.01: 0, 0.001: 0}
    for size, correlation, count in [(1, 0.7, 1500), (2, 0.5, 700), (2, -0.6, 700), (6, 0.6, 100)]:
        for replicate in range(count):
            random = rng(size, count, replicate)
            claim = synthetic.gaussian(size, random)
            values = synthetic.chains(claim, 1000, correlation, random)
            seen = synthetic.look(claim, values, 0.01, random)
            runs += not seen.health.faults
            for level in alarms:
                budget.spend(seen.tests, level)
                alarms[level] += seen.rejects
    assert runs > 2500
    for level, count in alarms.items():
        assert stats.binomtest(count, runs, level, alternative="greater").pvalue > 1e-3


def shrunk(x, random):
    return PAIR.mean + 0.95 * (x - PAIR.mean)


def shifted(x, random):
    return x + 0.05 * PAIR.sd * [0, 1]


def shuffled(x, random):
    return random.permuted(x, axis=1)


@pytest.mark.parametrize("fault", [shrunk, shifted, shuffled])
def test_a_default_run_catches_its_resolution(fault):
    """At a power of 99%, three misses in 30 have probability 0.003."""
    subjects = bind(conjucheck.case.Case(posterior={"w": PAIR}), ["w"], lambda _: (2,), ())

    def source(method, chains, draws, seed, accept):
        return Draws(
            {"w": fault(synthetic.chains(PAIR, draws, 0.0, rng(seed), chains), rng(seed, 1))}
        )

    runs = [looks.sequential(subjects, source, Settings.of(), rng(seed)) for seed in range(30)]
    assert sum(seen.verdict != "disagrees" for seen in runs) < 3
    assert all(seen.runs >= 2 for seen in runs if seen.verdict == "disagrees")


def test_one_unlucky_run_is_retested_on_longer_chains():
    subjects = bind(conjucheck.case.Case(posterior={"w": PAIR}), ["w"], lambda _: (2,), ())
    lengths = []

    def source(method, chains, draws, seed, accept):
        lengths.append(draws)
        return Draws(
            {"w": synthetic.chains(PAIR, draws, 0.0, rng(seed), chains) + (len(lengths) == 1)}
        )

    assert looks.sequential(subjects, source, Settings.of(), rng()).verdict == "agrees"
    assert lengths[1] > lengths[0]


def test_a_run_that_falls_a_little_short_gets_more_chains():
    subjects = bind(conjucheck.case.Case(posterior={"w": PAIR}), ["w"], lambda _: (2,), ())

    def source(method, chains, draws, seed, accept):
        return Draws({"w": synthetic.chains(PAIR, draws, 0.35, rng(seed), chains)})

    seen = looks.sequential(subjects, source, Settings.of(), rng())
    assert (seen.verdict, seen.runs) == ("agrees", 2)
    assert seen.draws.layout[0] > 4


def test_the_table_is_arvizs_summary():
    values = synthetic.chains(PAIR, 1000, 0.4, rng())
    summary = az.summary(az.from_dict({"posterior": {"w": values}}), round_to="none")
    rows = {row.label: row for f in judged(PAIR, values).findings for row in f.rows}
    for i, expected in enumerate(summary.itertuples()):
        assert (rows[f"m_N[{i}]"].mcmc, rows[f"m_N[{i}]"].mcse) == pytest.approx(
            (expected.mean, expected.mcse_mean)
        )
        assert rows[f"S_N[{i},{i}]"].mcse == pytest.approx(2 * expected.sd * expected.mcse_sd, 1e-3)


def test_a_fault_in_a_narrow_direction_is_seen():
    claim = sinusoid().posterior["w"]
    narrow = np.linalg.eigh(claim.covariance)
    step = 0.5 * np.sqrt(narrow.eigenvalues[0]) * narrow.eigenvectors[:, 0]
    assert np.abs(step / claim.sd).max() < 0.04
    report = judged(claim, synthetic.chains(claim, 1000, 0.0, rng()) + step)
    assert (failing(report), report.blame) == ({"m_N"}, "undetermined")
    assert "narrow direction" in hints(report)


def test_one_wrong_correlation_among_many_weights_is_seen():
    claim = Gaussian.isotropic(size=40, precision=1)
    values = synthetic.chains(claim, 1000, 0.0, rng())
    values[..., 31] = 0.2 * values[..., 7] + np.sqrt(0.96) * values[..., 31]
    assert failing(judged(claim, values)) == {"S_N"}


def test_with_a_model_that_matches_the_formula_the_sampler_is_blamed():
    case = sinusoid()
    values = synthetic.chains(case.posterior["w"].scaled(1.5), 1000, 0.0, rng())
    report = judged(case.posterior["w"], values, model=case.model)
    assert (report.verdict, report.blame) == ("disagrees", "sampler")


def sick_chains():
    good = synthetic.chains(PAIR, 1000, 0.0, rng())
    stuck, nan, infinite, apart = (good.copy() for _ in range(4))
    stuck[2] = stuck[2, 0]
    nan[1, 500, 0] = np.nan
    infinite[0, 0, 1] = np.inf
    apart += np.array([1, -1, 1, -1])[:, None, None] * 0.3 * PAIR.sd
    return {
        "stuck": stuck,
        "constant": np.broadcast_to(PAIR.mean, good.shape),
        "nan": nan,
        "infinite": infinite,
        "apart": apart,
        "slow": synthetic.chains(PAIR, 1000, 0.99, rng()),
        "slow in the variance": synthetic.chains(PAIR, 1000, -0.99, rng()),
        "copies": good[[0, 0, 0, 0]],
        "axes swapped": good.swapaxes(0, 1),
        "one drifting chain": np.sort(good, axis=1).reshape(1, -1, 2),
        "one draw": good[:, :1],
    }


@pytest.mark.parametrize("name", sick_chains())
def test_sick_chains_are_inconclusive(name):
    assert judged(PAIR, sick_chains()[name], resolution=1).verdict == "inconclusive"


def test_divergences_are_inconclusive():
    groups = {
        "posterior": {"w": synthetic.chains(PAIR, 1000, 0.0, rng())},
        "sample_stats": {"diverging": np.arange(4000).reshape(4, 1000) == 17},
    }
    assert conjucheck.compare({"w": PAIR}, draws=az.from_dict(groups)).verdict == "inconclusive"


@pytest.mark.parametrize("scale", [1e-20, 1.0, 1e20])
def test_units_do_not_matter(scale):
    claim = Gaussian(mean=scale * PAIR.mean, covariance=scale**2 * PAIR.covariance)
    assert judged(claim, synthetic.chains(claim, 1000, 0.3, rng())).verdict == "agrees"
    assert judged(claim, synthetic.chains(claim, 1000, 0.99, rng())).verdict == "inconclusive"


def test_a_lone_chain_is_split():
    values = synthetic.chains(PAIR, 1000, 0.0, rng()).reshape(-1, 2)
    assert judged(PAIR, values).verdict == judged(PAIR, values[None]).verdict == "agrees"


def test_a_run_short_of_its_resolution_is_inconclusive():
    report = judged(PAIR, synthetic.chains(PAIR, 1000, 0.0, rng()), resolution=0.05)
    assert report.verdict == "inconclusive"
    assert "0.05 is asked for" in report.summary


HEAVY = {"t": stats.t(3), "gamma": stats.gamma(0.5), "beta": stats.beta(0.5, 0.5)}


@pytest.mark.parametrize("name", HEAVY)
def test_heavy_tails_raise_no_more_false_alarms(name):
    """Sticky chains of SciPy's own draws. At the stated 1%, this fails 1 in 1,000."""
    runs, alarms = 250, 0
    for replicate in range(runs):
        random = rng(len(name), replicate)
        fresh = HEAVY[name].rvs((4, 600), random_state=random)
        # Half of the steps keep the last value.
        kept = np.maximum.accumulate(np.arange(600) * (random.random((4, 600)) < 0.5), axis=1)
        seen = synthetic.look(HEAVY[name], np.take_along_axis(fresh, kept, 1), 0.01, random)
        alarms += any(test.rejected for test in seen.tests)
    assert stats.binomtest(alarms, runs, 0.01, alternative="greater").pvalue > 1e-3


def test_a_draw_too_large_to_square_is_inconclusive():
    values = PAIR.sample(4000, seed=0).reshape(4, 1000, 2)
    values[0, 0, 0] = 1e300
    report = conjucheck.compare({"w": PAIR}, draws={"w": values})
    assert (report.verdict, "run off" in report.summary) == ("inconclusive", True)
