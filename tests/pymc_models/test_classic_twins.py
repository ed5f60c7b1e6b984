"""What the contract tests of the classic families leave out."""

import pytest

import pymc_models
from pymc_models import InputError

GAMMA, BETA = {"prior_shape": 2, "prior_rate": 3}, {"prior_a": 2, "prior_b": 3}
WISHART = {"prior_mean": [0, 0], "prior_pseudo_count": 2, "prior_scale_matrix": [[1, 0], [0, 1]]}


def test_counts_beyond_32_bits_reach_the_model():
    model = pymc_models.beta_binomial.build([2**33], 2**34, **BETA)
    y = model["y"]
    counts = model.rvs_to_values[y], y.owner.op.dist_params(y.owner)[0]
    assert [each.eval(mode="FAST_COMPILE").item() for each in counts] == [2**33, 2**34]


@pytest.mark.parametrize(
    ("twin", "data", "prior", "message"),
    [
        ("gamma_poisson", ([1.5],), GAMMA, "counts must hold whole numbers .* got 1.5"),
        ("gamma_exponential", ([-1],), GAMMA, "times must be at least 0; got -1.0"),
        ("beta_binomial", ([2, 7], 5), BETA, "successes must be at most trials; got 7 of 5"),
        ("dirichlet_multinomial", ([[1, 2]],), {"prior_concentration": [1, 2, 3]}, "counts .* 3"),
        ("normal_wishart", ([[1, 2]],), WISHART | {"prior_dof": 1}, "prior_dof .* than 1"),
    ],
)
def test_bad_input_is_named(twin, data, prior, message):
    with pytest.raises(InputError, match=message):
        getattr(pymc_models, twin).build(*data, **prior)
