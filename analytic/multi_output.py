"""Regression with several outputs that share a design matrix and a known noise (PRML 3.1.5).

    p(w_k)       = N(w_k | column k of m_0, S_0), for each column w_k of W
    p(t | x, W)  = N(t | W^T phi(x), I / beta)      (3.32)

`T` is the N x K matrix of targets. The outputs decouple (3.35), so one factorisation serves all.
`noise_precision` and `Phi_low` are as in `regression`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from analytic import regression, validate
from analytic.arrays import Array, read_only
from analytic.errors import InputError
from analytic.gaussian import Gaussian
from analytic.numerics import double_double as dd
from analytic.numerics import solver
from analytic.numerics.double_double import Pair
from analytic.numerics.factor import Factor
from analytic.numerics.rows import Rows
from analytic.numerics.solver import Estimate
from analytic.predictive import Predictive


@dataclass(frozen=True, init=False, repr=False, eq=False)
class MatrixGaussian:
    """An M x K matrix whose columns are independent Gaussians with one M x M covariance."""

    estimate: Estimate  # the form that `analytic.numerics` works on; not public

    def __init__(self, *, mean: ArrayLike, covariance: ArrayLike) -> None:
        m = validate.finite("mean", mean)
        if m.ndim != 2 or not m.size:
            raise InputError(f"mean must have shape (M, K) with M, K >= 1, got shape {m.shape}")
        factor = Gaussian(mean=m[:, 0], covariance=covariance).estimate.factor
        vars(self)["estimate"] = Estimate(Pair(m.copy()), factor)

    @classmethod
    def from_estimate(cls, estimate: Estimate) -> Self:
        """Wrap a result of `analytic.numerics`, unchecked."""
        self = object.__new__(cls)
        vars(self)["estimate"] = estimate
        return self

    @property
    def mean(self) -> Array:
        """Shape (M, K)."""
        return read_only(self.estimate.weights.high.copy())

    @property
    def covariance(self) -> Array:
        """That of each column, shape (M, M)."""
        return self.columns[0].covariance

    @cached_property
    def columns(self) -> tuple[Gaussian, ...]:
        """The Gaussian of each column."""
        (high, low), R = self.estimate
        means = (
            Pair(high[:, [k]], None if low is None else low[:, [k]]) for k in range(len(high.T))
        )
        return tuple(Gaussian.from_estimate(Estimate(mean, R)) for mean in means)

    def flattened(self) -> Gaussian:
        """The Gaussian of all M K entries, row by row."""
        weights, R = self.estimate
        eye = np.eye(weights.high.shape[1])
        factor = Factor(R.matrix.map(lambda a: np.kron(a, eye).astype(float)), R.condition)
        return Gaussian.from_estimate(Estimate(weights.map(lambda a: a.reshape(-1, 1)), factor))

    def to_scipy(self) -> Any:
        """The same as a frozen `scipy.stats.matrix_normal`."""
        from scipy.stats import matrix_normal  # slow to import

        return matrix_normal(self.mean, rowcov=self.covariance)

    def __repr__(self) -> str:
        return f"MatrixGaussian(mean={self.mean!r}, covariance={self.covariance!r})"


def weights(Phi: ArrayLike, T: ArrayLike, *, Phi_low: ArrayLike | None = None) -> Array:
    """W_ML = (Phi^T Phi)^-1 Phi^T T (3.34)."""
    return solver.solve(_data(Phi, T, Phi_low, None, 1.0)).weights.high


def posterior(
    Phi: ArrayLike,
    T: ArrayLike,
    *,
    prior: MatrixGaussian,
    noise_precision: ArrayLike,
    Phi_low: ArrayLike | None = None,
) -> MatrixGaussian:
    """p(W | T): (3.50) and (3.51) for each column. It is a valid prior for more data."""
    start = validate.instance("prior", prior, MatrixGaussian).estimate
    data = _data(Phi, T, Phi_low, start, noise_precision)
    return MatrixGaussian.from_estimate(solver.solve(data, start))


def predictive(
    Phi_new: ArrayLike,
    posterior: MatrixGaussian,
    *,
    noise_precision: ArrayLike,
    Phi_low: ArrayLike | None = None,
) -> tuple[Predictive, ...]:
    """(3.58) for each output."""
    return tuple(
        regression.predictive(Phi_new, column, noise_precision=noise_precision, Phi_low=Phi_low)
        for column in validate.instance("posterior", posterior, MatrixGaussian).columns
    )


def joint_predictive(
    Phi_new: ArrayLike,
    posterior: MatrixGaussian,
    *,
    noise_precision: ArrayLike,
    Phi_low: ArrayLike | None = None,
) -> MatrixGaussian:
    """(3.57) for all the new targets together, with a row for each row of `Phi_new`."""
    first = validate.instance("posterior", posterior, MatrixGaussian).columns[0]
    one = regression.joint_predictive(
        Phi_new, first, noise_precision=noise_precision, Phi_low=Phi_low
    )
    means = dd.matmul(validate.design(Phi_new, Phi_low), posterior.estimate.weights)
    return MatrixGaussian.from_estimate(Estimate(means, one.estimate.factor))


def log_evidence(
    Phi: ArrayLike,
    T: ArrayLike,
    *,
    prior: MatrixGaussian,
    noise_precision: ArrayLike,
    Phi_low: ArrayLike | None = None,
) -> float:
    """ln p(T): the sum of (3.86) over the outputs."""
    start = validate.instance("prior", prior, MatrixGaussian).estimate
    return solver.log_evidence(_data(Phi, T, Phi_low, start, noise_precision), start)


def _data(
    Phi: ArrayLike, T: ArrayLike, Phi_low: ArrayLike | None, prior: Estimate | None, beta: ArrayLike
) -> Rows:
    M, K = (None, None) if prior is None else prior.weights.high.shape
    A, B = validate.design(Phi, Phi_low, M), validate.matrix("T", T, K, per="output")
    if len(B) != len(A.high):
        raise InputError(f"T must have {len(A.high)} rows, one per row of Phi, got shape {B.shape}")
    return Rows(A, Pair(B), validate.noise(beta, len(B)))
