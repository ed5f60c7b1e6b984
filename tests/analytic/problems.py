"""Regression problems for the tests, and the digits that are promised on them."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from analytic import Gaussian, basis, regression
from tests.analytic import oracle

# The promises of docs/closed-forms.md.
DIGITS = 12  # on any problem
REFINED_DIGITS = 13  # on the ill-conditioned ones, which are corrected in double-double


class Problem(NamedTuple):
    Phi: np.ndarray
    t: np.ndarray
    m_0: np.ndarray
    S_0: np.ndarray
    beta: float

    @property
    def prior(self):
        return Gaussian(mean=self.m_0, covariance=self.S_0)

    def posterior(self):
        return regression.posterior(self.Phi, self.t, prior=self.prior, noise_precision=self.beta)

    def exact_posterior(self):
        return oracle.posterior(self.Phi, self.t, self.m_0, oracle.exact(self.S_0) ** -1, self.beta)

    def exact_log_evidence(self):
        """The density of t under its marginal (2.115), which shares no step with (3.86)."""
        Phi = oracle.exact(self.Phi)
        C = oracle.mp.eye(Phi.rows) / self.beta + Phi * oracle.exact(self.S_0) * Phi.T
        return oracle.logpdf(self.t, Phi * oracle.exact(self.m_0), C)


def covariance(rng, size, condition=10.0):
    """A full, exactly symmetric covariance with this ratio of extreme eigenvalues."""
    Q = np.linalg.qr(rng.normal(size=(size, size)))[0]
    S = (Q * np.geomspace(2, 2 / condition, size)) @ Q.T
    return (S + S.T) / 2


def generic(seed=0, N=9, M=4, beta=3.7, offset=0.5, prior_condition=10.0, unit_range=0):
    """Nothing is zero, one or diagonal. Columns have units up to 10^+-unit_range."""
    rng = np.random.default_rng(seed)
    units = 10.0 ** rng.uniform(-unit_range, unit_range, M)
    Phi = (offset + rng.normal(size=(N, M))) * units
    t = Phi @ (rng.normal(size=M) / units) + rng.normal(size=N) / np.sqrt(beta)
    S_0 = covariance(rng, M, prior_condition) / np.outer(units, units)
    return Problem(Phi, t, rng.normal(size=M) / units, S_0, beta)


def polynomial(N, degree=12, alpha=1e-6):
    """Raw powers of x in 0..10 under a vague prior: the textbook inverse gets no digit right."""
    x = np.linspace(0, 10, N)
    t = np.sin(x) + 0.2 * np.random.default_rng(0).normal(size=N)
    M = degree + 1
    return Problem(basis.polynomial(x, degree=degree), t, np.zeros(M), np.eye(M) / alpha, 25.0)


problems = st.builds(
    generic,
    seed=st.integers(0, 2**32),
    N=st.integers(1, 10),
    M=st.integers(1, 6),
    beta=st.sampled_from([1e-4, 0.3, 25.0, 1e8]),
    offset=st.sampled_from([0.0, 3.0, 1e3, 1e7]),
    prior_condition=st.sampled_from([1.0, 1e2, 1e5, 1e12]),
    unit_range=st.sampled_from([0, 2, 30]),
)
