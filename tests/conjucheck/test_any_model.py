"""Models of which the project knows nothing. Each sampled run has a false-alarm rate of 1e-6."""

import numpy as np
import pymc as pm
import pytest
from scipy import stats

import conjucheck
from conjucheck import templates
from tests.conjucheck.problems import failing, hints, rng


@pytest.fixture
def starter(tmp_path):
    def run(name, old="", new="", **options):
        source = templates.template(name)
        assert old in source
        (tmp_path / "mine.py").write_text(source.replace(old, new))
        return conjucheck.check(tmp_path / "mine.py", **options)

    return run


def test_claims_under_a_near_miss_of_a_name_are_not_passed_over(starter):
    with pytest.raises(conjucheck.InputError, match="Name it `marginals`"):
        starter("model", "posterior = ", 'marginal = {"theta": stats.norm()}\nposterior = ')


def test_a_pareto_posterior_agrees_though_nuts_cannot_follow_its_wall(starter):
    report = starter("model", resolution=0.15)
    assert (report.verdict, report.chains.sampler) == ("agrees", "slice"), report


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("shape + len(y)", "shape + len(y) - 1", "b = 8 in place of 7"),
        ("max(lowest, y.max())", "lowest", "supports differ"),
        ("max(lowest, y.max())", "y.max() + 0.01", "supports differ"),
    ],
)
def test_a_slip_in_the_pareto_posterior(starter, old, new, words):
    report = starter("model", old, new, exact_only=True)
    assert (failing(report), report.findings[0].line) == ({"theta"}, 17)
    assert words in hints(report)


def test_gibbs_conditionals_agree(starter):
    report = starter("gibbs", resolution=0.15)
    assert report.verdict == "agrees", report
    assert {(f.quantity, f.route) for f in report.findings if f.verdict == "agrees"} >= {
        (name, route) for name in ("w", "tau") for route in ("exact", "statistical")
    }


@pytest.mark.parametrize(
    ("old", "new", "wrong", "words"),
    [
        ("len(t) / 2", "len(t)", "tau", "a = 8 in place of 14"),
        ("scale=1 / (rate", "scale=(rate", "tau", "a rate was passed as SciPy's scale"),
        ("prior_precision * m_0 + ", "", "w", "the sds are right"),
    ],
)
def test_each_conditional_is_judged_on_its_own(starter, old, new, wrong, words):
    report = starter("gibbs", old, new, exact_only=True)
    assert failing(report) == {wrong}
    assert words in hints(report)


def test_an_exception_in_a_claim_is_a_finding_at_its_line(starter):
    report = starter("gibbs", "tau * Phi.T @ t", "tau * Phi @ t", exact_only=True)
    assert (report.verdict, report.findings[-1].line) == ("disagrees", 23)


Y = np.array([1.2, 0.4, 2.9, 1.7])
KAPPA, MEAN = 2 + len(Y), Y.sum() / (2 + len(Y))
SHAPE, RATE = 3 + len(Y) / 2, 2 + (Y @ Y - KAPPA * MEAN**2) / 2
TAU = stats.gamma(SHAPE, scale=1 / RATE)
MU = stats.t(2 * SHAPE, MEAN, np.sqrt(RATE / SHAPE / KAPPA))


def mu_given(tau):
    return stats.norm(MEAN, (KAPPA * tau) ** -0.5)


def normal_gamma(centred=True):
    with pm.Model() as model:
        tau = pm.Gamma("tau", alpha=3, beta=2)
        if centred:
            mu = pm.Normal("mu", 0, tau=2 * tau)
        else:
            mu = pm.Deterministic("mu", pm.Normal("z") / pm.math.sqrt(2 * tau))
        pm.Normal("y", mu, tau=tau, observed=Y)
    return model


def exact_draws(count=4000):
    tau = TAU.rvs((4, count), random_state=rng())
    return {"tau": tau, "mu": mu_given(tau).rvs(random_state=rng(1))}


@pytest.mark.parametrize(
    ("posterior", "wrong"),
    [
        ({"mu": mu_given, "tau": TAU}, set()),
        ({"mu": mu_given, "tau": stats.gamma(SHAPE + 0.5, scale=1 / RATE)}, {"tau"}),
        ({"mu": lambda tau: stats.norm(MEAN, (KAPPA * tau) ** -1.0), "tau": TAU}, {"mu"}),
    ],
)
def test_a_product_of_conditionals(posterior, wrong):
    for source in ({"model": normal_gamma(), "exact_only": True}, {"draws": exact_draws()}):
        report = conjucheck.compare(posterior, **source)
        assert (failing(report), report.verdict) == (wrong, "disagrees" if wrong else "agrees")


@pytest.mark.parametrize("with_model", [True, False])
def test_marginals_are_no_product(with_model):
    source = {"draws": exact_draws(), "model": normal_gamma() if with_model else None}
    assert conjucheck.compare(marginals={"mu": MU, "tau": TAU}, **source).verdict == "agrees"
    report = conjucheck.compare({"mu": MU, "tau": TAU}, **source)
    assert report.verdict == "disagrees"
    assert "passes as a marginal" in hints(report)


def test_a_marginal_is_no_full_conditional():
    report = conjucheck.compare(conditionals={"mu": mu_given, "tau": TAU}, draws=exact_draws())
    assert failing(report) == {"tau"}


def test_a_non_centred_model_is_judged_by_its_draws_and_left_as_it_was():
    model = normal_gamma(centred=False)
    before = (list(model.named_vars), model.initial_point(), pm.draw(model["mu"], random_seed=1))
    claim = {"tau": TAU, "mu": mu_given}
    report = conjucheck.compare(claim, model=model, resolution=0.15)
    assert report.verdict == "agrees", report
    assert any(f.verdict == "skipped" and "non-centred" in f.message for f in report.findings)
    assert conjucheck.compare(claim, model=model, exact_only=True).verdict == "inconclusive"
    assert before == (
        list(model.named_vars),
        model.initial_point(),
        pm.draw(model["mu"], random_seed=1),
    )


def test_too_narrow_a_support_disagrees_on_either_route():
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("mu"), 1, observed=6.0)
    sd = 0.5**0.5
    cut = {"mu": stats.truncnorm(-3.2, np.inf, 3, sd)}
    draws = {"mu": rng().normal(3, sd, (4, 4000))}
    for source in ({"model": model, "exact_only": True}, {"draws": draws}):
        assert "supports differ" in hints(conjucheck.compare(cut, **source))


def test_a_discrete_unknown():
    with pm.Model() as model:
        pm.Binomial("seen", pm.Poisson("n", 6), 0.3, observed=2)
    for rate, verdict in ((4.2, "agrees"), (4.3, "disagrees")):
        report = conjucheck.compare({"n": stats.poisson(rate, loc=2)}, model=model, exact_only=True)
        assert report.verdict == verdict, report


def test_a_cycle_points_to_conditionals():
    with pytest.raises(conjucheck.InputError, match="as `conditionals`"):
        conjucheck.compare({"mu": mu_given, "tau": lambda mu: TAU}, model=normal_gamma())


@pytest.mark.parametrize(("extra", "verdict"), [(0, "agrees"), (1e-3, "disagrees")])
def test_rounding_inside_the_model_is_no_disagreement(extra, verdict):
    with pm.Model() as model:
        pm.Binomial("k", 10**7, pm.Beta("p", 0.5, 0.5), observed=0)
    claim = {"p": stats.beta(0.5 + extra, 0.5 + 1e7)}
    assert conjucheck.compare(claim, model=model, exact_only=True).verdict == verdict


def test_a_claim_that_misses_a_mode_disagrees():
    with pm.Model() as model:
        pm.Normal("y", abs(pm.Normal("mu", 0, 3)), 0.1, observed=3.0)
    precision = 100 + 1 / 9
    claim = {"mu": stats.norm(300 / precision, precision**-0.5)}
    assert "another mode" in hints(conjucheck.compare(claim, model=model, exact_only=True))


def test_a_sum_of_squares_found_by_subtraction_agrees():
    y = 300 + rng().normal(0, 0.1, 50)
    with pm.Model() as model:
        pm.Normal("y", 300, tau=pm.Gamma("tau", alpha=2, beta=0.01), observed=y)
    squares = y @ y - 600 * y.sum() + 50 * 300**2
    claim = {"tau": stats.gamma(27, scale=1 / (0.01 + squares / 2))}
    assert conjucheck.compare(claim, model=model, exact_only=True).verdict == "agrees"


def test_a_claim_that_takes_batches_is_not_called_for_each_draw():
    calls = []

    def counted(tau):
        calls.append(tau)
        return mu_given(tau)

    report = conjucheck.compare(
        conditionals={"mu": counted}, model=normal_gamma(), draws=exact_draws()
    )
    assert report.verdict == "agrees"
    assert len(calls) < 200


@pytest.mark.parametrize(
    ("template", "more"),
    [("model", "def S_N(S_0):\n    return S_0"), ("derivation", "posterior = {'w': None}")],
)
def test_a_claim_that_goes_untested_holds_the_file_open(template, more, tmp_path):
    from conjucheck import templates

    (path := tmp_path / "mine.py").write_text(f"{templates.template(template)}\n{more}\n")
    report = conjucheck.check(path, exact_only=True)
    assert (report.verdict, "is not checked" in report.summary) == ("inconclusive", True)
