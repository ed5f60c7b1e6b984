"""The contract that every family keeps."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conjucheck.checks import formulas
from conjucheck.claims.symbols import Prior, Values
from conjucheck.families import FAMILIES
from conjucheck.judge import judge
from conjucheck.settings import Settings
from conjucheck.studies import synthetic
from tests.conjucheck.problems import hints, rng


def each(part):
    pairs = [(f, item) for f in FAMILIES.values() for item in getattr(f, part)]
    return pytest.mark.parametrize(
        ("family", "item"), pairs, ids=[f"{f.name}: {i.slip}" for f, i in pairs]
    )


@each("mistakes")
def test_a_known_mistake_is_named_and_blamed_on_its_own_quantity(family, item):
    for seed in (0, 1):
        (wrong,) = (f for f in formulas.planted(family, item, seed) if f.verdict != "agrees")
        assert (wrong.quantity, wrong.verdict) == (item.quantity, "disagrees")
        assert item.slip in wrong.hint


@each("model_faults")
def test_a_models_fault_is_named(family, item):
    report = judge(item.make(), Settings.of(exact_only=True))
    assert (report.verdict, report.blame) == ("disagrees", "formula or model")
    assert item.named in hints(report)


@each("sampler_faults")
def test_a_samplers_fault_is_named(family, item):
    """The smallest faults are at the resolution, and are missed once in 100 at most."""
    case = item.make()
    ((name, claim),) = case.posterior.items()
    draws = item.spoil(synthetic.chains(claim, 8000, 0.0, rng()), case, rng(1))
    report = judge(case, Settings.of(finished=True, resolution=0.05), {name: draws})
    assert (report.verdict, report.blame) == ("disagrees", "sampler")
    assert item.named in hints(report)


every_family = pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)


def problem(family, seed=0):
    """One from the middle of the family's range of sizes."""
    problems = list(family.problems(Prior(), rng(seed)))
    return problems[len(problems) // 2]


def after(family, inputs, *batches):
    """The posterior's symbols after each batch of points in turn."""
    prior = {}
    for batch in batches:
        values = Values(family.symbols, {**family.rows(inputs, np.array(batch, int)), **prior})
        prior = {before: values[later] for before, later in family.carry.items()}
    return prior


@every_family
@settings(max_examples=10)
@given(seed=st.integers(0, 2**32), order=st.permutations(range(3)), cut=st.integers(0, 3))
def test_batches_and_order_do_not_matter(family, seed, order, cut):
    inputs = problem(family, seed)
    whole = after(family, inputs, range(3))
    for name, value in after(family, inputs, order[:cut], order[cut:]).items():
        np.testing.assert_allclose(value, whole[name], rtol=1e-9, atol=1e-11)
    assert not all(np.allclose(whole[name], inputs[name]) for name in whole)


@every_family
def test_no_data_returns_the_prior(family):
    inputs = problem(family)
    for name, value in after(family, inputs, []).items():
        np.testing.assert_allclose(value, inputs[name], rtol=1e-12, atol=1e-14)


@every_family
def test_bayes_rule_holds_on_an_awkward_problem(family):
    for case in family.cases(Values(family.symbols, problem(family))):
        report = judge(case, Settings.of(exact_only=True))
        assert {finding.verdict for finding in report.findings} == {"agrees"}, report
