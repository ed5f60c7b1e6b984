"""Bayes' rule as a test: log p(data, theta) - log q(theta) is one constant if q is right."""

import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conjucheck.arrays import EPSILON, Array, Mask, Points

type LogDensity = Callable[[Points], Array]

COARSEST = 1e-3  # in posterior sds; where rounding is worse, the route is skipped
# The finest that is asked of a lone Gaussian, and of anything else. Other claims take parameters
# from arithmetic that cannot be seen from here, such as a sum of squares found by subtraction.
FINEST_GAUSSIAN, FINEST = 1e-11, 3e-8
_STEP = 1e-4
_SAFETY = 8  # times the rounding that was seen
_INVERSE_ALLOWANCE = 1e-5  # the most that is put down to a formula's explicit inverse
_UNDERFLOW = -600.0  # a log density below this may round to -inf on either side


@dataclass(frozen=True)
class Probes:
    """Points to try. The difference must be constant within each group."""

    points: Points
    group: NDArray[np.int_]
    core: Mask  # the claim's own draws, which fix the constant and the resolution


@dataclass(frozen=True)
class Identity:
    holds: bool
    resolution: float  # the smallest error, in posterior sds, that would show
    spread: float  # how far the difference varies over the claim's own draws
    constant: float
    count: int
    support: str | None = None  # where one side has density and the other has none


def check(
    logp: LogDensity,
    logq: LogDensity,
    probes: Probes,
    rng: np.random.Generator,
    *,
    epsilon: float = EPSILON,
    conditioning: float = 1.0,
    finest: float = FINEST,
    discrete: Collection[str] = (),
) -> Identity:
    count, core = len(probes.group), probes.core
    # Each point is tried again a few rounding units away. What changes is rounding.
    stepped = _stepped(probes, discrete)
    nudged = {
        name: np.concatenate(
            [x, *(x * (1 + _nudge(name not in discrete, x, rng)) for _ in (1, 2)), stepped[name]]
        )
        for name, x in probes.points.items()
    }
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        p = np.nan_to_num(logp(nudged), nan=-np.inf, posinf=np.inf, neginf=-np.inf).reshape(4, -1)
        q = logq(nudged).reshape(4, -1)
        # A term such as log(1 - x) at a tiny x rounds in coarser steps than x does.
        coarse = np.abs(p[3] - q[3] - (p[0] - q[0]))
        p, q = p[:3], q[:3]
        both = np.isfinite(p).all(axis=0) & np.isfinite(q).all(axis=0)
        usable = core & both
        constant = _by_group(np.nanmedian, p[0] - q[0], probes.group, usable)
        level = _by_group(np.nanmedian, q[0], probes.group, usable)
        error = np.abs(p[0] - q[0] - constant)

        magnitude = np.abs(p[0]) + np.abs(q[0])
        noise = np.ptp(p, axis=0) + np.ptp(q, axis=0) + EPSILON * magnitude
        noise = (noise + _by_group(np.nanmean, noise, probes.group, usable)) * (epsilon / EPSILON)
        coarse = noise + 2 * np.nan_to_num(_by_group(np.nanmedian, coarse, probes.group, usable))
        reach = 1 + np.abs(q[0] - level)
        fine, tolerance = (
            _tolerance(each, reach, conditioning, finest) for each in (noise, coarse)
        )

        extra = (np.isneginf(p).all(axis=0) & np.isfinite(q).all(axis=0)) & (
            core | (q[0] - level > _UNDERFLOW)
        )
        missing = (np.isneginf(q).all(axis=0) & np.isfinite(p).all(axis=0)) & ~(
            p[0] - constant - level <= _UNDERFLOW
        )
    support = None
    if extra.any():
        support = f"The claim has density at {_at(probes, extra)}, where the model has none."
    elif missing.any():
        support = f"The model has density at {_at(probes, missing)}, where the claim has none."
    if usable.sum() < core.sum() / 2:
        return Identity(support is None, np.inf, np.nan, np.nan, count, support)
    resolution = float(np.quantile(tolerance[usable], 0.9))
    # Where rounding is that heavy its measure is rough, and only a gross failure counts.
    margin = 1 if resolution <= COARSEST else 100
    holds = support is None and not (both & (error > margin * tolerance)).any()
    return Identity(
        holds=holds,
        # Of a wrong claim, the longer step measures the error and not the rounding.
        resolution=resolution if holds else float(np.quantile(fine[usable], 0.9)),
        spread=float(error[usable].max()),
        constant=float(np.median(constant[usable])),
        count=count,
        support=support,
    )


def _tolerance(noise: Array, reach: Array, conditioning: float, finest: float) -> Array:
    inverse = np.minimum(conditioning * noise / 2, _INVERSE_ALLOWANCE * reach)
    return np.maximum(np.maximum(_SAFETY * noise, inverse), finest * reach)


def _stepped(probes: Probes, discrete: Collection[str]) -> Points:
    """Each point moved a little way towards the next: too little for a real error to show."""
    moves = {
        n: (np.roll(x, -1, axis=0) - x) * (n not in discrete) for n, x in probes.points.items()
    }
    share = 1.0 * (
        probes.core & np.roll(probes.core, -1) & (np.roll(probes.group, -1) == probes.group)
    )
    with np.errstate(all="ignore"):
        for name, x in probes.points.items():
            share = np.fmin(share, np.fmin.reduce(np.abs(x / moves[name]).reshape(len(x), -1), 1))
        return {n: x + (_STEP * share * moves[n].T).T for n, x in probes.points.items()}


def _nudge(continuous: bool, x: Array, rng: np.random.Generator) -> Array:
    return np.asarray(continuous * EPSILON * rng.choice([-4, -3, -2, 2, 3, 4], x.shape))


def _by_group(
    reduce: Callable[[Array], float], values: Array, group: NDArray[np.int_], usable: Mask
) -> Array:
    """For each point, `reduce` over the usable points of its group."""
    values = np.where(usable, values, np.nan)
    return np.array([reduce(values[group == g]) for g in range(group.max() + 1)])[group]


def _at(probes: Probes, where: Mask) -> str:
    index = int(where.argmax())
    return ", ".join(
        f"{name} = {np.array2string(x[index], precision=8, threshold=6, separator=', ')}".replace(
            "\n", ""
        )
        for name, x in probes.points.items()
    )
