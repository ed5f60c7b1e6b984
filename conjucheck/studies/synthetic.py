"""Chains whose law is known exactly, on which the judge can be measured without a sampler."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import signal

from analytic import Gaussian
from conjucheck.arrays import Array, Shape
from conjucheck.case import Case
from conjucheck.checks import looks
from conjucheck.checks.looks import Look
from conjucheck.checks.subjects import Subject, bind
from conjucheck.claims.adapters import as_law
from conjucheck.claims.draws import Draws


def gaussian(size: int, rng: np.random.Generator) -> Gaussian:
    """A posterior with strong correlations and sds of mixed size."""
    root = rng.standard_normal((size, size + 1)) * 10 ** rng.uniform(-1, 1, (size, 1))
    return Gaussian(mean=rng.normal(0, 3, size), covariance=root @ root.T)


def scores(
    size: int, draws: int, correlation: float, rng: np.random.Generator, chains: int = 4
) -> Array:
    """Stationary AR(1) standard normals of shape (chain, draw, size); antithetic if negative."""
    noise = rng.standard_normal((chains, draws, size))
    noise[:, 1:] *= np.sqrt(1 - correlation**2)
    return np.asarray(signal.lfilter([1.0], [1.0, -correlation], noise, axis=1))


def chains(
    claim: Any, draws: int, correlation: float, rng: np.random.Generator, count: int = 4
) -> Array:
    """Autocorrelated chains that follow `claim` exactly."""
    law = as_law("w", claim, None)
    z = scores(law.dimension, draws, correlation, rng, count)
    return law.values(z.reshape(-1, law.dimension)).reshape(count, draws, *law.shape)


def subjects(claim: Any, shape: Shape) -> Sequence[Subject]:
    return bind(Case(posterior={"w": claim}), ["w"], lambda _: shape, ())


def look(claim: Any, values: Array, level: float, rng: np.random.Generator) -> Look:
    """What `compare({"w": claim}, draws={"w": values})` decides, without writing its report."""
    bound = subjects(claim, values.shape[2:])
    return looks.look(bound, Draws({"w": values}), level=level, wanted=np.inf, rng=rng)
