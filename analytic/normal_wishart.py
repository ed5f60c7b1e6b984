"""The mean and the precision matrix of a Gaussian in D dimensions (PRML 2.3.6).

    p(mu, Lambda)       = N(mu | mu_0, (kappa_0 Lambda)^-1) W(Lambda | W_0, nu_0)   (2.157)
    p(y_n | mu, Lambda) = N(y_n | mu, Lambda^-1)

`y` is N x D, one row for each point. A vector of D values is one point. PRML's beta is kappa here.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from analytic import regression, validate
from analytic.arrays import Array
from analytic.distributions import Wishart
from analytic.gaussian import Gaussian
from analytic.numerics import cholesky
from analytic.numerics.double_double import Pair
from analytic.numerics.solver import Estimate
from analytic.student_t import StudentT


@dataclass(frozen=True, init=False, repr=False, eq=False)
class NormalWishart:
    """N(mu | mean, (pseudo_count Lambda)^-1) W(Lambda | scale_matrix, dof).

    The mean of Lambda is dof * scale_matrix. Every array is read-only.
    """

    pseudo_count: float
    dof: float
    # N(mean, W) holds W^-1 as a triangular factor, which outlasts a mean far from the data.
    _core: Gaussian

    def __init__(
        self, *, mean: ArrayLike, pseudo_count: float, dof: float, scale_matrix: ArrayLike
    ) -> None:
        mu = validate.vector("mean", mean)
        W = validate.square("scale_matrix", scale_matrix, len(mu))
        _, factor = cholesky.factorise("scale_matrix", W, is_covariance=True)
        vars(self).update(
            pseudo_count=validate.positive("pseudo_count", pseudo_count),
            dof=validate.wishart_dof(dof, len(mu)),
            _core=Gaussian.from_estimate(Estimate(Pair(mu[:, None].copy()), factor)),
        )

    @property
    def mean(self) -> Array:
        """Shape (D,)."""
        return self._core.mean

    @property
    def scale_matrix(self) -> Array:
        """W, shape (D, D)."""
        return self._core.covariance

    @property
    def inverse_scale_matrix(self) -> Array:
        """W^-1: the scale matrix of the inverse Wishart that the covariance Lambda^-1 follows."""
        return self._core.precision

    @property
    def precision_marginal(self) -> Wishart:
        """p(Lambda)."""
        return Wishart(dof=self.dof, scale_matrix=self.scale_matrix)

    @property
    def mean_marginal(self) -> StudentT:
        """p(mu) = St(mu | mean, W^-1 / (kappa (nu - D + 1)), nu - D + 1)."""
        return self._student(1 / self.pseudo_count)

    def mean_given(self, precision: ArrayLike) -> Gaussian:
        """p(mu | Lambda)."""
        Lambda = validate.square("precision", precision, len(self.mean))
        return Gaussian.from_precision(mean=self.mean, precision=self.pseudo_count * Lambda)

    def __repr__(self) -> str:
        return (
            f"NormalWishart(mean={self.mean!r}, pseudo_count={self.pseudo_count!r}, "
            f"dof={self.dof!r}, scale_matrix={self.scale_matrix!r})"
        )

    def _student(self, spread: float) -> StudentT:
        dof = self.dof - len(self.mean) + 1
        scale = spread / dof * self.inverse_scale_matrix
        return StudentT(core=Gaussian(mean=self.mean, covariance=scale), dof=dof)

    def _after(self, N: int, step: Array, rows: Array) -> Self:
        """With N more points, the mean moved by `step`, and rows^T rows added to W^-1."""
        # That is what a regression on these rows does to a precision.
        grown = regression.posterior(rows, np.zeros(len(rows)), prior=self._core, noise_precision=1)
        estimate = Estimate(Pair((self.mean + step)[:, None]), grown.estimate.factor)
        after = object.__new__(type(self))
        vars(after).update(
            pseudo_count=self.pseudo_count + N,
            dof=self.dof + N,
            _core=Gaussian.from_estimate(estimate),
        )
        return after

    def _log_normaliser(self) -> float:
        """ln(Gamma_D(nu / 2) |W|^(nu / 2) / kappa^(D / 2))."""
        D, nu = len(self.mean), self.dof
        log_root = -self._core.estimate.factor.log_determinant()
        gamma = float(special.multigammaln(nu / 2, D))
        return gamma + nu * log_root - D / 2 * math.log(self.pseudo_count)


def posterior(y: ArrayLike, *, prior: NormalWishart) -> NormalWishart:
    """p(mu, Lambda | y), a valid prior for more data: (10.60) to (10.63) for one component.

    kappa_N = kappa_0 + N
    nu_N    = nu_0 + N
    mu_N    = (kappa_0 mu_0 + N y_bar) / kappa_N
    W_N^-1  = W_0^-1 + sum_n (y_n - y_bar)(y_n - y_bar)^T
              + kappa_0 N / kappa_N (y_bar - mu_0)(y_bar - mu_0)^T
    """
    points = _points(y, prior)
    N, kappa_0 = len(points), prior.pseudo_count
    if N == 0:
        return prior
    y_bar = points.mean(axis=0)
    residuals = points - y_bar
    lost = residuals.mean(axis=0)  # what rounding took from y_bar
    shift = (y_bar - prior.mean) + lost
    share = N / (kappa_0 + N)
    rows = np.vstack([math.sqrt(kappa_0 * share) * shift, residuals - lost])
    return prior._after(N, share * shift, rows)


def predictive(posterior: NormalWishart) -> StudentT:
    """St(y | mu_N, (1 + 1 / kappa_N) W_N^-1 / dof, dof), where dof = nu_N - D + 1."""
    kappa_N = validate.instance("posterior", posterior, NormalWishart).pseudo_count
    return posterior._student(1 + 1 / kappa_N)


def log_evidence(y: ArrayLike, *, prior: NormalWishart) -> float:
    """ln p(y) = ln Z_N - ln Z_0 - N D / 2 ln pi.

    Z = Gamma_D(nu / 2) |W|^(nu / 2) / kappa^(D / 2)
    """
    points = _points(y, prior)
    gain = posterior(points, prior=prior)._log_normaliser() - prior._log_normaliser()
    return gain - points.size / 2 * math.log(math.pi)


def _points(y: ArrayLike, prior: NormalWishart) -> Array:
    D = len(validate.instance("prior", prior, NormalWishart).mean)
    return validate.rows("y", y, D, per="dimension of the prior")
