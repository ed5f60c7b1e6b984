"""Where the exact route looks. On its own draws alone, a claim with too narrow a support passes."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from conjucheck.arrays import Mask, Points
from conjucheck.checks.identity import LogDensity, Probes
from conjucheck.claims.entries import Entry, joint_draws

CORE = 200
MODEL_POINTS = 40
_TAIL_WIDTHS = np.repeat([3.0, 10.0], 20)
GROUPS, _GROUP_CORE, _GROUP_WIDTHS = 10, 14, np.array([3.0, 3.0, 3.0, 10.0, 10.0])
_SWEEPS = 4
_MOST_EDGES = 64


def _joined(parts: Sequence[Points]) -> Points:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def take(points: Points, index: slice | NDArray[np.int_] | Mask) -> Points:
    return {name: values[index] for name, values in points.items()}


def _edges(entry: Entry, points: Points) -> list[Points]:
    """`points` with the entry's variable moved to each side of each of its claimed bounds."""
    return [points | {entry.name: x} for x in entry.at(points).edges(points[entry.name])]


def joint(entries: Sequence[Entry], from_model: Points, rng: np.random.Generator) -> Probes:
    """Draws of the claimed product, its tails, its bounds, and the model's own points."""
    core = joint_draws(entries, np.ones(CORE), rng)
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        parts = [core, joint_draws(entries, _TAIL_WIDTHS, rng), from_model]
    for entry in entries:
        parts += _edges(entry, take(core, slice(min(core[entry.name][0].size, _MOST_EDGES))))
    points = _joined(parts)
    count = len(points[entries[0].name])
    return Probes(points, np.zeros(count, dtype=int), np.arange(count) < CORE)


def along(entry: Entry, bases: Points, from_model: Points, rng: np.random.Generator) -> Probes:
    """For each of a few `bases`, a group of points that differ in the entry's variable alone."""
    groups = min(GROUPS, len(bases[entry.name]))
    widths = np.concatenate([np.ones(_GROUP_CORE), _GROUP_WIDTHS])
    group = np.repeat(np.arange(groups), len(widths))
    points = take(bases, group)
    law = entry.at(points)
    z = np.tile(widths, groups)[:, None] * rng.standard_normal((len(group), law.dimension))
    points[entry.name] = law.values(z)
    core = np.tile(widths == 1, groups)
    first = take(points, slice(None, None, len(widths)))
    far = np.split(from_model[entry.name][: 4 * groups], 4)
    parts = [points, *_edges(entry, first), *(first | {entry.name: x} for x in far)]
    extra = np.tile(np.arange(groups), len(parts) - 1)
    return Probes(_joined(parts), np.concatenate([group, extra]), np.pad(core, (0, len(extra))))


def gibbs_bases(
    entries: Sequence[Entry], starts: Points, logp: LogDensity, rng: np.random.Generator
) -> Points:
    """Values of all the variables at which to try full conditionals.

    Any point of finite density would do. A few sweeps of the claims bring the model's own points
    nearer to the posterior, where rounding is least.
    """
    density = np.nan_to_num(logp(starts), nan=-np.inf, posinf=-np.inf, neginf=-np.inf)
    points = take(starts, np.argsort(-density)[:GROUPS])
    for entry in list(entries) * _SWEEPS:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            law = entry.at(points, strict=False)
            proposal = law.values(rng.standard_normal((GROUPS, law.dimension)))
        # A wrong claim may propose anything; it must not carry the others' points far off.
        moved = logp(points | {entry.name: proposal})
        good = np.isfinite(moved) & ~(moved < logp(points) - 20 - 2 * law.dimension)
        points[entry.name][good] = proposal[good]
    return take(points, np.isfinite(logp(points)))
