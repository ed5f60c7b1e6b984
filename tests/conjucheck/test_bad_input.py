import numpy as np
import pytest
from scipy import stats

import conjucheck
import pymc_models
from analytic import Gaussian
from tests.conjucheck.problems import sinusoid

CLAIM = {"w": Gaussian.isotropic(size=2, precision=1)}
DRAWS = {"w": np.zeros((4, 100, 2))}


@pytest.mark.parametrize(
    ("posterior", "options", "message"),
    [
        (CLAIM, {}, "give model=, draws= or both"),
        (CLAIM["w"], {"draws": DRAWS}, "posterior must map variable names"),
        ({}, {"draws": DRAWS}, "Nothing is claimed"),
        ({"W": CLAIM["w"]}, {"draws": DRAWS}, "Did you mean 'w'"),
        ({"w": np.zeros(2)}, {"draws": DRAWS}, "must be a distribution.*got ndarray"),
        ({"w": stats.norm}, {"draws": DRAWS}, "frozen SciPy"),
        ({"w": stats.norm(0, -1)}, {"draws": DRAWS}, "norm does not allow: 0, -1"),
        ({"w": stats.norm(np.nan, 1)}, {"draws": DRAWS}, "norm does not allow: nan"),
        (CLAIM, {"draws": {"w": np.zeros((4, 100, 3))}}, r"\(chain, draw, 2\).*\(4, 100, 3\)"),
        (CLAIM, {"draws": {"w": [["a"]]}}, "must be real numbers"),
        (CLAIM, {"draws": DRAWS["w"]}, "draws must be a DataTree"),
        (CLAIM, {"draws": DRAWS, "false_alarm": 2}, "false_alarm must be .* got 2"),
        (CLAIM, {"draws": DRAWS, "resolution": float("nan")}, "resolution must be .* got nan"),
        (CLAIM, {"draws": DRAWS, "seed": -1}, "seed must be .* got -1"),
        (CLAIM, {"draws": DRAWS, "sampler": "gibbs"}, "Unknown sampler 'gibbs'.*metropolis"),
        (CLAIM, {"draws": DRAWS, "exact_only": True}, "need the exact route"),
        (CLAIM, {"model": "model.py"}, "model must be a pymc.Model; got str"),
    ],
)
def test_compare_names_the_cause(posterior, options, message):
    with pytest.raises(ValueError, match=message):
        conjucheck.compare(posterior, **options)


@pytest.mark.parametrize(
    ("posterior", "message"),
    [(CLAIM, r"shape \(2,\); the variable has shape \(10,\)"), ({"t": CLAIM["w"]}, "is observed")],
)
def test_a_claim_must_fit_the_model(posterior, message):
    with pytest.raises(conjucheck.InputError, match=message):
        conjucheck.compare(posterior, model=sinusoid().model)


def test_draws_are_never_passed_over_in_silence():
    with pytest.raises(conjucheck.InputError, match="looks at no draws"):
        conjucheck.compare_example("line", draws=DRAWS, exact_only=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"t": [1, 2]}, r"t must have shape \(3,\); got shape \(2,\)"),
        ({"t": [1, np.nan, 3]}, r"t must be finite; got nan at index \[1\]"),
        ({"Phi": [1, 2, 3]}, "Phi must have shape"),
        ({"noise_precision": 0}, "noise_precision must be greater than 0; got 0"),
        ({"prior_covariance": [[1, 2], [2, 1]]}, "prior_covariance must be positive definite"),
        ({"prior_covariance": [[1, 0], [0.5, 1]]}, "prior_covariance must be symmetric"),
        ({"prior_mean": "ab"}, "prior_mean must hold real numbers"),
        ({"Phi_new": np.ones((2, 3))}, r"Phi_new must have shape \(any, 2\)"),
    ],
)
def test_the_twin_names_the_cause(change, message):
    arguments = {
        "Phi": np.ones((3, 2)),
        "t": [1, 2, 3],
        "prior_mean": [0, 0],
        "prior_covariance": np.eye(2),
        "noise_precision": 1,
    }
    with pytest.raises(pymc_models.InputError, match=message):
        pymc_models.regression.build(**arguments | change)
