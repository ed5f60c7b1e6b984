"""Parts of problems on which no slip can hide. Numbers are short, for a readable counterexample."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from conjucheck.arrays import Array
from conjucheck.claims.symbols import Prior

# (N, M): few points, so that the prior matters; N < M; and N = M, which hides errors of shape.
_SHAPES = ((3, 2), (2, 3), (3, 3), (5, 2), (4, 4), (6, 3), (3, 5), (9, 4), (10, 20), (40, 6))
REPEATS = 3


def positive(rng: np.random.Generator, low: float, high: float) -> float:
    """Two digits, spread evenly in ratio, and well away from 1."""
    while True:
        value = float(f"{np.exp(rng.uniform(np.log(low), np.log(high))):.2g}")
        if not 0.7 < value < 1.4:
            return value


def vector(rng: np.random.Generator, *shape: int) -> Array:
    """Of mixed signs, and with no entry near 0."""
    return np.asarray(np.round(rng.uniform(0.3, 2.5, shape), 1) * rng.choice([-1, 1], shape))


def covariance(rng: np.random.Generator, size: int) -> Array:
    """Full, and far from the identity."""
    root = vector(rng, size, size)
    return np.asarray(np.round(root @ root.T / size + np.diag(rng.uniform(0.4, 0.9, size)), 2))


def regressions(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """The design, the targets and the prior on the weights, smallest first."""
    for N, M in _SHAPES:
        for _ in range(REPEATS):
            while True:
                # Off-centre inputs after the bias column. The last row is a new input.
                rows = np.round(rng.normal(rng.uniform(0.5, 1.5, M), 1.0, (N + 1, M)), 1)
                rows[:, 0] = 1
                if np.linalg.cond(rows[:N]) < 30:
                    break
            problem: dict[str, Any] = {"N": N, "M": M, "Phi": rows[:N], "phi": rows[N]}
            problem["t"] = np.round(rows[:N] @ vector(rng, M) + vector(rng, N) / 2, 2)
            problem["m_0"] = np.zeros(M) if prior.zero_mean else vector(rng, M)
            if prior.isotropic:
                problem["alpha"] = positive(rng, 0.1, 8)
            problem["S_0"] = np.eye(M) / problem["alpha"] if prior.isotropic else covariance(rng, M)
            yield problem


def sample_sizes() -> list[int]:
    """N for each problem of a family whose data is a plain sample. One point hides a sum."""
    return [N for N in (2, 3, 5, 9, 30) for _ in range(REPEATS)]


def gamma_prior(rng: np.random.Generator) -> dict[str, Any]:
    """A shape a_0 and a rate b_0, which differ, so that they cannot be exchanged unseen."""
    while True:
        a_0, b_0 = positive(rng, 1.5, 8), positive(rng, 0.2, 6)
        if not 0.7 < a_0 / b_0 < 1.4:
            return {"a_0": a_0, "b_0": b_0}


def shapes(*pairs: tuple[int, int]) -> list[tuple[int, int]]:
    """The sizes of each problem, from one pair for each kind."""
    return [pair for pair in pairs for _ in range(REPEATS)]


def sample(rng: np.random.Generator, mu_0: Any, N: int) -> dict[str, Any]:
    """N points `y` and one more, `y_new`, which lie well away from the prior mean."""
    shape = np.shape(mu_0)
    y = np.round(mu_0 + 2 * vector(rng, 1, *shape) + rng.normal(0, 1.5, (N + 1, *shape)), 1)
    return {"N": N, "y": y[:N], "y_new": y[N], "mu_0": mu_0}
