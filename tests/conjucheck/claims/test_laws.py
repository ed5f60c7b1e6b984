"""Each law against SciPy's own density and generator."""

import numpy as np
import pytest
from scipy import stats

from conjucheck.claims.adapters import as_law
from tests.conjucheck.problems import rng

S = np.array([[2.0, 0.9, -0.3], [0.9, 0.5, 0.0], [-0.3, 0.0, 1.5]])
CLAIMS = {
    "gamma": stats.gamma([0.5, 3.0], scale=2),
    "poisson": stats.poisson(1.5),
    "normal": stats.multivariate_normal([1, 2, 3], S),
    "matrix normal": stats.matrix_normal(np.arange(6).reshape(3, 2), S, S[:2, :2]),
    "student": stats.multivariate_t([1, 2, 3], S, df=3),
    "dirichlet": stats.dirichlet([0.7, 2, 5, 1]),
    "multinomial": stats.multinomial(7, [0.2, 0.5, 0.3]),
    "wishart": stats.wishart(5, S),
    "inverse wishart": stats.invwishart(6, S),
}


def sample(name, count):
    size = (count, 2) if name == "gamma" else count
    return CLAIMS[name].rvs(size=size, random_state=rng()).astype(float)


@pytest.mark.parametrize("name", CLAIMS)
def test_scipys_draws_have_independent_normal_scores(name):
    """False alarms: under 1e-4 for each law."""
    z = as_law("x", CLAIMS[name], None).scores(sample(name, 20_000), rng(1))
    assert min(stats.kstest(column, "norm").pvalue for column in z.T) > 1e-5
    for features in (z, np.abs(z)):
        off = np.atleast_2d(np.corrcoef(features.T)) - np.eye(z.shape[1])
        assert np.abs(off).max() < 5.5 / np.sqrt(len(z))


@pytest.mark.parametrize("name", CLAIMS)
def test_density_and_inverse(name):
    claim, x = CLAIMS[name], sample(name, 20)
    law = as_law("x", claim, None)
    density = claim.logpmf if law.discrete else claim.logpdf
    assert law.logpdf(x) == pytest.approx([np.sum(density(point)) for point in x], rel=1e-10)
    assert law.values(law.scores(x, rng(1))) == pytest.approx(x, rel=1e-7)
