"""Model comparison (PRML 3.4) and the evidence approximation (PRML 3.5)."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analytic import validate
from analytic.arrays import Array
from analytic.errors import InputError
from analytic.gaussian import Gaussian
from analytic.numerics import solver
from analytic.numerics.leverage import leverages_and_residuals
from analytic.numerics.rows import Data
from analytic.numerics.spectrum import spectrum

# In ln(alpha / beta). Each eigenvalue's effect is spread over several units, so no peak is missed.
_STEP, _BELOW, _ABOVE = 0.25, 60.0, 30.0
_LEAST_NOISE = 1e-13  # as a share of the targets; less is rounding
_LEAST_RISE = 1e-11  # of a peak over the limits, for each point; less is rounding
_BISECTIONS = 52
_FIXED_POINT = 1e-6  # how closely the re-estimates must return what they were given


def effective_parameters(
    Phi: ArrayLike, *, prior: Gaussian, noise_precision: ArrayLike, Phi_low: ArrayLike | None = None
) -> float:
    """gamma = sum_i lambda_i / (alpha + lambda_i) (3.91).

    For any Gaussian prior it is beta tr(Phi S_N Phi^T), the sum of the leverages.
    """
    M = validate.instance("prior", prior, Gaussian).size
    t = np.zeros(len(validate.matrix("Phi", Phi)))
    data = validate.data(Phi, t, Phi_low, columns=M, noise_precision=noise_precision)
    return _total_leverage(data, solver.solve(data, prior.estimate))


@dataclass(frozen=True, kw_only=True, eq=False)
class Maximum:
    """Where the evidence is largest or, unless `converged`, the best point that was tried.

    Attributes:
        prior_precision: alpha.
        noise_precision: beta.
        effective_parameters: gamma.
        log_evidence: ln p(t | alpha, beta).
        posterior: p(w | t, alpha, beta).
        converged: Whether this is a peak, and a fixed point of (3.92) and (3.95).
        message: The same in words, with the cause if it is not.
    """

    prior_precision: float
    noise_precision: float
    effective_parameters: float
    log_evidence: float
    posterior: Gaussian
    converged: bool
    message: str


def maximise(
    Phi: ArrayLike,
    t: ArrayLike,
    *,
    prior_precision: float | None = None,
    noise_precision: float | None = None,
    Phi_low: ArrayLike | None = None,
) -> Maximum:
    """Maximise (3.86) under the prior N(0, I / alpha). A precision that is given is held there.

    At the maximum, alpha = gamma / m_N^T m_N (3.92) and 1 / beta = |t - Phi m_N|^2 / (N - gamma)
    (3.95). Iterating those finds whichever peak is nearest. But the ratio alpha / beta settles
    both, so this scans the ratio for the highest peak.
    """
    return from_rows(validate.data(Phi, t, Phi_low), prior_precision, noise_precision)


def from_rows(data: Data, prior_precision: float | None, noise_precision: float | None) -> Maximum:
    """`maximise`, on data that are already checked."""
    N, M, _ = data.shape
    if not any(rows.design.high.any() for rows in data.chunks()):
        raise InputError(f"Phi must have an entry other than zero, got none of {N * M}")
    if not any(rows.target.high.any() for rows in data.chunks()):
        raise InputError(f"t must have an entry other than zero, got none of {N}")
    held = [
        None if value is None else validate.positive(name, value)
        for name, value in (
            ("prior_precision", prior_precision),
            ("noise_precision", noise_precision),
        )
    ]
    if None not in held:
        raise InputError("at most one of prior_precision and noise_precision may be held, got both")
    profile = _Profile(N, *spectrum(data), held[0], held[1])
    log_ratio, trouble = profile.highest()
    beta = float(profile.at(log_ratio)[0])
    alpha = held[0] or beta * math.exp(log_ratio)

    # What is reported comes from the accurate solver, which so checks the scan.
    prior = Gaussian.isotropic(size=M, precision=alpha).estimate
    noisy = data._replace(precision=beta)
    posterior = Gaussian.from_estimate(solver.solve(noisy, prior))
    gamma = _total_leverage(noisy, posterior.estimate)
    sides = (
        (alpha * float(posterior.mean @ posterior.mean), gamma),
        (beta * data.sum_of_squares(posterior.estimate.weights), N - gamma),
    )
    free = [pair for pair, value in zip(sides, held, strict=True) if value is None]
    if not (trouble or all(math.isclose(*pair, rel_tol=_FIXED_POINT) for pair in free)):
        trouble = "Rounding hides the peak of the evidence; centre and rescale the inputs."
    return Maximum(
        prior_precision=alpha,
        noise_precision=beta,
        effective_parameters=gamma,
        log_evidence=solver.log_evidence(noisy, prior, posterior.estimate),
        posterior=posterior,
        converged=not trouble,
        message=trouble or "The evidence is at its highest peak.",
    )


def model_probabilities[K](
    log_evidences: Mapping[K, float], *, prior: Mapping[K, float] | None = None
) -> dict[K, float]:
    """p(model | t), proportional to p(model) p(t | model) (3.66). The default prior is uniform."""
    if not isinstance(log_evidences, Mapping) or not log_evidences:
        raise InputError(
            f"log_evidences must map one or more models to numbers, got {log_evidences!r:.60}"
        )
    names = list(log_evidences)
    scores = validate.vector("log_evidences", list(log_evidences.values()))
    if prior is not None:
        if not isinstance(prior, Mapping) or set(prior) != set(names):
            raise InputError(f"prior must map each of {names} to a weight, got {prior!r:.60}")
        scores = scores + np.log([validate.positive(f"prior[{k!r}]", prior[k]) for k in names])
    odds = np.exp(scores - scores.max())
    return dict(zip(names, (odds / odds.sum()).tolist(), strict=True))


def _total_leverage(data: Data, fit: solver.Estimate) -> float:
    return sum(float(leverages_and_residuals(rows, fit)[0].sum()) for rows in data.chunks())


@dataclass(frozen=True)
class _Profile:
    """The evidence along ln(alpha / beta), with beta at its best unless a precision is held."""

    N: int
    eigenvalues: Array  # of Phi^T Phi
    squares: Array  # of t along each one's direction
    alpha: float | None
    beta: float | None

    def at(self, log_ratio: Array | float) -> tuple[Array, Array, Array]:
        """beta, and twice the log evidence (3.86), less a constant, with its slope."""
        ratio = np.exp(log_ratio)
        odds = self.eigenvalues / ratio[..., None]  # lambda_i / alpha
        shrunk = 1 / (1 + odds)
        misfit = shrunk @ self.squares  # 2 E(m_N) / beta
        if self.beta:
            beta = np.full_like(ratio, self.beta)
        else:
            beta = self.alpha / ratio if self.alpha else self.N / misfit
        height = self.N * np.log(beta) - beta * misfit - np.log1p(odds).sum(axis=-1)
        gammas = odds * shrunk
        slope = gammas.sum(axis=-1) - beta * ((gammas * shrunk) @ self.squares)  # (3.92)
        return beta, height, slope + (beta * misfit - self.N if self.alpha else 0)

    def highest(self) -> tuple[float, str]:
        """The best ln(alpha / beta), and why it is no peak if it is none."""
        grid = self._grid()
        _, height, slope = self.at(grid)
        rising = np.flatnonzero((slope[:-1] > 0) & (slope[1:] <= 0))
        low, high = grid[rising], grid[rising + 1]
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            up = self.at(middle)[2] > 0
            low, high = np.where(up, middle, low), np.where(up, high, middle)
        peaks = self.at(low)[1]
        if (peaks > max(height[0], height[-1]) + _LEAST_RISE * self.N).any():
            return float(low[peaks.argmax()]), ""
        if height[0] > height[-1] + _LEAST_RISE * self.N:
            return grid[0], "The evidence rises with beta for ever: the fit leaves no noise."
        return grid[-1], "The evidence rises with alpha for ever: the data support no weight."

    def _grid(self) -> Array:
        marks = np.log(self.eigenvalues[self.eigenvalues > 0])
        log_variance = math.log(self.squares.sum() / self.N)
        if self.alpha:
            marks = np.append(marks, math.log(self.alpha) + log_variance)
        if self.beta:
            marks = np.append(marks, marks.min() - math.log(self.beta) - log_variance)
        grid = np.arange(marks.min() - _BELOW, marks.max() + _ABOVE, _STEP)
        if self.beta:
            return grid
        return grid[np.log(self.at(grid)[0]) + log_variance < -2 * math.log(_LEAST_NOISE)]
