"""A wrong value of a symbol reaches PyMC, and Bayes' rule blames the claim that holds it."""

from dataclasses import replace

import pytest

import pymc_models
from conjucheck.claims.symbols import Prior, Values
from conjucheck.families import unknown_noise
from conjucheck.judge import judge
from conjucheck.settings import Settings
from tests.conjucheck.problems import failing, rng


@pytest.mark.parametrize(
    ("symbols", "blamed"),
    [
        (["b_N", "predictive_scale2"], {"tau", "t_new"}),
        (["dof_flat_sigma"], {"w"}),
    ],
)
def test_a_wrong_symbol_fails_the_exact_route(symbols, blamed):
    family = unknown_noise.FAMILY
    problem = next(p for p in family.problems(Prior(), rng()) if (p["N"], p["M"]) == (9, 4))
    right = Values(family.symbols, problem)
    case = family.cases(replace(right, claimed={name: 1.001 * right[name] for name in symbols}))[-1]
    assert failing(judge(case, Settings.of(exact_only=True)), "exact") == blamed


def test_the_twins_name_a_bad_argument():
    with pytest.raises(pymc_models.InputError, match="'flat-sigma'; got 'flat'"):
        pymc_models.unknown_noise.build_improper([[1.0]], [1.0], prior="flat")
    with pytest.raises(pymc_models.InputError, match="noise_precision_new must be given"):
        pymc_models.regression.build_flat([[1.0]], [1.0], noise_precision=[2.0], Phi_new=[[1.0]])
