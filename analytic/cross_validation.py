"""Exact cross-validation: each held-out target's predictive, from the one fit to all the data.

`prior` is a `Gaussian` or "flat", with `noise_precision`; or, without it, any prior of
`unknown_noise`. `noise_precision` and `Phi_low` are as in `regression`.

With H = beta Phi S_N Phi^T and the residuals r, leaving out the rows f gives the errors
(I - H_ff)^-1 r_f, whose covariance is (I - H_ff)^-1 / beta. Rows that carry nearly all that is
known of a weight, or of the noise, leave too few digits in that subtraction and are refitted.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytic import unknown_noise, validate
from analytic.arrays import Array, Locked, read_only
from analytic.errors import IndispensableRowError, InputError
from analytic.gaussian import LOG_2PI, Gaussian
from analytic.numerics import double_double as dd
from analytic.numerics import solver
from analytic.numerics.leverage import leverages_and_residuals, over_leverages, whitened
from analytic.numerics.rows import Data, Rows, Stream
from analytic.student_t import log_mixture

type Prior = Gaussian | Literal["flat"] | unknown_noise.Prior
type Index = NDArray[np.intp]

_LEAST_SHARE = 5e-4  # that a subtraction may leave: of 13 digits, it keeps 10


@dataclass(frozen=True, kw_only=True, eq=False)
class CrossValidation(Locked):
    """The predictive of each target, given the data outside its fold. Arrays have shape (N,).

    Attributes:
        log_density: Its log density at the target.
        mean: Its centre.
        scale: Its sd if the noise is known, and otherwise its Student-t scale.
        dof: Its degrees of freedom, infinite if the noise is known.
        leverage: beta phi_n^T S_N phi_n under the fit to all the data.
        fold_log_density: The joint log density of each fold's targets, in the order of the labels.
    """

    log_density: Array
    mean: Array
    scale: Array
    dof: Array
    leverage: Array
    fold_log_density: Array

    def __post_init__(self) -> None:
        for array in vars(self).values():
            read_only(array)

    @property
    def total(self) -> float:
        """The sum of `log_density`: what ArviZ estimates as the elpd."""
        return float(self.log_density.sum())


def leave_one_out(
    Phi: ArrayLike,
    t: ArrayLike,
    *,
    prior: Prior,
    noise_precision: ArrayLike | None = None,
    Phi_low: ArrayLike | None = None,
) -> CrossValidation:
    """p(t_n | the other targets) for every n.

    Its mean is t_n - r_n / (1 - h_n) and its variance 1 / (beta (1 - h_n)), for the leverage h_n.
    """
    data = _data(Phi, t, Phi_low, prior, noise_precision)
    fit = _fit(data, prior)
    leverage, mean, log_density, scale, doubtful = _each_downdated(data, fit)
    shape = fit.shape - 1 / 2
    for n in doubtful[:, None]:
        part = _point_refitted(data.take(n), data.without(n), prior, n[0])
        mean[n] = part.mean
        log_density[n], scale[n] = _margins(part.error, part.variance, shape, part.rate)
    return CrossValidation(
        log_density=log_density,
        mean=mean,
        scale=scale,
        dof=np.broadcast_to(2 * shape, len(mean)),
        leverage=leverage,
        fold_log_density=log_density,
    )


class Score(NamedTuple):
    """Leave-one-out over all the rows."""

    log_density: float  # `CrossValidation.total`
    rms_error: float  # of the held-out means


def score(data: Stream, prior: Prior, posterior: Gaussian | unknown_noise.NormalGamma) -> Score:
    """`leave_one_out`, summed chunk by chunk, on checked data whose posterior is at hand."""
    fit = _Fit.of(posterior)
    total = squares = 0.0
    aside: list[Rows] = []
    places: list[int] = []
    start = 0
    for rows in data.chunks():
        _, mean, log_density, _, doubtful = _each_downdated(rows, fit)
        error = rows.target.high[:, 0] - mean
        log_density[doubtful] = error[doubtful] = 0
        total, squares = total + float(log_density.sum()), squares + float(np.square(error).sum())
        aside += [rows.take(n) for n in doubtful[:, None]]
        places += (start + doubtful).tolist()
        start += len(mean)

    rest, index = data, np.array(places, dtype=np.intp)
    if len(aside) > 1:
        # If the other rows have a posterior, it can stand for them in every refit.
        with suppress(InputError):
            prior = _fit(data.without(index), prior).posterior()
            rest = Stream(lambda: aside, (len(aside), *data.shape[1:]), data.precision)
            index = np.arange(len(aside))
    for rows, n, place in zip(aside, index[:, None], places, strict=True):
        part = _point_refitted(rows, rest.without(n), prior, place)
        total += float(_margins(part.error, part.variance, part.shape, part.rate)[0][0])
        squares += float(part.error[0] ** 2)
    return Score(total, math.sqrt(squares / data.shape[0]))


def k_fold(
    Phi: ArrayLike,
    t: ArrayLike,
    *,
    prior: Prior,
    folds: int | ArrayLike,
    noise_precision: ArrayLike | None = None,
    Phi_low: ArrayLike | None = None,
) -> CrossValidation:
    """p(t_n | the targets of the other folds) for every n.

    `folds` is a number of consecutive blocks, unshuffled, or a label for each row.
    """
    data = _data(Phi, t, Phi_low, prior, noise_precision)
    N = len(data.target.high)
    groups = _folds(folds, N)
    fit = _fit(data, prior)
    h, r = leverages_and_residuals(data, fit.estimate)
    log_density, mean, scale, dof = np.empty((4, N))
    joint = []
    for label, index in groups.items():
        rows = data.take(index)
        try:
            part = _downdated(rows, r[index], fit) or _refitted(rows, data.without(index), prior)
        except InputError as cause:
            raise InputError(
                f"fold {label!r} has no predictive, since without it: {cause}"
            ) from cause
        mean[index], dof[index] = part.mean, 2 * part.shape
        log_density[index], scale[index] = _margins(
            part.error, part.variance, part.shape, part.rate
        )
        joint.append(part.peak + _decay(part.squares, len(index), part.shape, part.rate))
    return CrossValidation(
        log_density=log_density,
        mean=mean,
        scale=scale,
        dof=dof,
        leverage=h,
        fold_log_density=np.array(joint),
    )


class _Fit(NamedTuple):
    """A posterior. Known noise has an infinite shape and rate."""

    estimate: solver.Estimate
    shape: float = math.inf
    rate: float = math.inf

    @classmethod
    def of(cls, posterior: Gaussian | unknown_noise.NormalGamma) -> "_Fit":
        if isinstance(posterior, Gaussian):
            return cls(posterior.estimate)
        return cls(posterior.weights.estimate, posterior.shape, posterior.rate)

    def posterior(self) -> Gaussian | unknown_noise.NormalGamma:
        weights = Gaussian.from_estimate(self.estimate)
        if self.shape == math.inf:
            return weights
        return unknown_noise.NormalGamma(weights=weights, shape=self.shape, rate=self.rate)


class _HeldOut(NamedTuple):
    """A fold's predictive. Unknown noise is taken at tau = 1, with its shape and rate beside it."""

    mean: Array
    error: Array
    variance: Array
    peak: float  # the joint log density at the centre
    squares: float  # the errors' squared Mahalanobis length
    shape: float
    rate: float


def _fit(data: Data, prior: Prior) -> _Fit:
    if isinstance(prior, Gaussian):
        return _Fit(solver.solve(data, prior.estimate))
    if prior == "flat":
        return _Fit(solver.solve(data))
    return _Fit.of(unknown_noise.from_rows(data, prior))


def _each_downdated(data: Rows, fit: _Fit) -> tuple[Array, Array, Array, Array, Index]:
    """Each row's leverage and held-out mean, log density and scale; and the rows to refit."""
    N, shape = data.shape[0], fit.shape - 1 / 2
    leverage, mean, log_density, scale = np.empty((4, N))
    safe = np.zeros(N, dtype=bool)

    @np.errstate(invalid="ignore", divide="ignore")  # such points are not safe
    def downdate(rows: Rows, h: Array, r: Array) -> None:
        n, beta, left = rows.span, np.ravel(rows.precision), 1 - h
        error = r / left
        rate = fit.rate if shape == math.inf else fit.rate - beta / 2 * r * error
        leverage[n], mean[n] = h, rows.target.high[:, 0] - error
        if shape > 0:
            log_density[n], scale[n] = _margins(error, 1 / (beta * left), shape, rate)
            safe[n] = (left >= _LEAST_SHARE) & (rate >= _LEAST_SHARE * fit.rate)

    over_leverages(downdate, data, fit.estimate)
    return leverage, mean, log_density, scale, np.flatnonzero(~safe)


def _downdated(rows: Rows, residuals: Array, fit: _Fit) -> _HeldOut | None:
    """The fold taken out of the fit, or None if that would lose too many digits."""
    Z, root = whitened(rows, fit.estimate.factor), np.sqrt(np.ravel(rows.precision))
    r = root * residuals
    # H_ff = Z Z^T = B B^T, where B's columns are orthogonal, with squared lengths 1 - left.
    if len(Z) < len(Z.T):
        U, s, _ = np.linalg.svd(Z, full_matrices=False)
        B, left = U * s, 1 - s**2
    else:
        shares, V = np.linalg.eigh(Z.T @ Z)
        B, left = Z @ V, 1 - shares
    if left.min() < _LEAST_SHARE:
        return None
    error = r + B @ (r @ B / left)  # by the Woodbury identity (C.7)
    squares = float(r @ error)
    shape, rate = fit.shape - len(r) / 2, fit.rate - squares / 2
    if shape <= 0 or rate < _LEAST_SHARE * fit.rate:
        return None
    variance = (1 + np.square(B) @ (1 / left)) / root**2
    peak = rows.log_normaliser() + float(np.log(left).sum()) / 2
    error /= root
    return _HeldOut(rows.target.high[:, 0] - error, error, variance, peak, squares, shape, rate)


def _point_refitted(row: Rows, others: Data, prior: Prior, place: int) -> _HeldOut:
    try:
        return _refitted(row, others, prior)
    except InputError as cause:
        raise IndispensableRowError(int(place), cause) from cause


def _refitted(rows: Rows, others: Data, prior: Prior) -> _HeldOut:
    rest, shape, rate = _fit(others, prior)
    spread, error = leverages_and_residuals(rows, rest)
    w, R = solver.solve(rows, rest)
    peak = rows.log_normaliser() + rest.factor.log_determinant() - R.log_determinant()
    variance = (1 + spread) / np.ravel(rows.precision)
    mean = dd.affine(rows.design, rest.weights)[:, 0]
    return _HeldOut(mean, error, variance, peak, solver.misfit(rows, w, rest), shape, rate)


def _margins(
    error: Array, variance: Array, shape: float, rate: Array | float
) -> tuple[Array, Array]:
    """Each target's log density and scale."""
    peak = -(LOG_2PI + np.log(variance)) / 2
    scale = np.sqrt(variance if shape == math.inf else variance * (rate / shape))
    return peak + _decay(error**2 / variance, 1, shape, rate), scale


def _decay(squares: Array | float, count: int, shape: float, rate: Array | float) -> Array | float:
    return (
        -squares / 2 if shape == math.inf else log_mixture(squares, count, shape=shape, rate=rate)
    )


def _data(
    Phi: ArrayLike, t: ArrayLike, Phi_low: ArrayLike | None, prior: Prior, beta: ArrayLike | None
) -> Rows:
    word = prior if isinstance(prior, str) else None
    if isinstance(prior, Gaussian) or word == "flat":
        if beta is None:
            raise InputError(
                "noise_precision must be given with a Gaussian or flat prior, got None"
            )
        M = prior.size if isinstance(prior, Gaussian) else None
        return validate.data(Phi, t, Phi_low, columns=M, noise_precision=beta)
    if not (isinstance(prior, unknown_noise.NormalGamma) or word in unknown_noise.IMPROPER):
        raise InputError(
            "prior must be an analytic.Gaussian, 'flat', an analytic.NormalGamma, 'reference' or "
            f"'flat-sigma', got {type(prior).__name__ if word is None else repr(word)}"
        )
    if beta is not None:
        raise InputError(
            f"noise_precision must be None under a prior on the noise, got {beta!r:.40}"
        )
    return validate.data(Phi, t, Phi_low, columns=unknown_noise.width(prior))


def _folds(folds: int | ArrayLike, N: int) -> dict[object, Index]:
    """The rows of each fold, by label."""
    try:
        labels = np.asarray(folds)
        names, codes = np.unique(labels, return_inverse=True)
    except (TypeError, ValueError):
        raise InputError(f"folds must hold labels of one kind, got {folds!r:.60}") from None
    if not labels.ndim:
        K = validate.integer("folds", folds, minimum=2)
        if K > N:
            raise InputError(f"folds must be at most the number of rows, {N}, got {K}")
        return dict(enumerate(np.array_split(np.arange(N), K)))
    if labels.shape != (N,) or len(names) < 2:
        raise InputError(
            f"folds must have shape ({N},), one label per row of Phi, and two labels or more, "
            f"got shape {labels.shape} and {len(names)}"
        )
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return dict(zip(names.tolist(), members, strict=True))
