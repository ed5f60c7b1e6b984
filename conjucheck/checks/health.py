"""The health gate. Noisy chains pass any test, so their draws get no verdict."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from conjucheck.arrays import labels
from conjucheck.checks import summaries
from conjucheck.checks.budget import Test
from conjucheck.checks.statistical import coordinates
from conjucheck.claims.draws import Draws

MOST_R_HAT = 1.01
LEAST_ESS = 400
_LARGEST = 1e150  # the squares of larger draws overflow when summed
LEAST_DRAWS = 50  # in a chain; fewer say nothing of its autocorrelation


@dataclass(frozen=True)
class Health:
    faults: tuple[str, ...] = ()
    r_hat: float | None = None
    ess: float | None = None
    usable: bool = True  # whether statistics can be computed at all


def examine(draws: Draws, claimed: Collection[str], others: Collection[str]) -> Health:
    """`claimed` and `others` are the variables that the sampler moves."""
    length = draws.layout[1]
    if length < LEAST_DRAWS:
        fault = (
            f"A chain holds {length} draws, and {LEAST_DRAWS} is the least that can be judged; "
            "the axes are read as (chain, draw, ...)."
        )
        return Health((fault,), usable=False)
    for name, values in draws.values.items():
        if not np.isfinite(values).all():
            chain, draw = np.argwhere(~np.isfinite(values))[0][:2]
            fault = f"{name} is NaN or infinite, first at chain {chain}, draw {draw}."
            return Health((fault,), usable=False)
        if max(values.max(), -values.min()) > _LARGEST:
            return Health((f"{name} has run off beyond {_LARGEST:g}.",), usable=False)
    names: list[str] = []
    blocks = []
    for name in dict.fromkeys([*claimed, *others]):
        values = draws.values[name]
        series, own = coordinates(values), labels(name, values.shape[2:])
        moves = np.ptp(series, axis=2) > 0
        # A matrix of which nothing is claimed may hold fixed zeros or ones.
        keep = moves.any(axis=1) | (name in claimed or not moves.any())
        if not moves[keep].all():
            coordinate, chain = np.argwhere(~moves & keep[:, None])[0]
            return Health((f"{own[coordinate]} never moves in chain {chain}.",), usable=False)
        names += [label for label, kept in zip(own, keep, strict=True) if kept]
        blocks.append(series[keep])
    series = np.concatenate(blocks)
    faults = [
        f"Chains {a} and {b} are copies of each other; give each chain a seed of its own."
        for a, b in combinations(range(min(series.shape[1], 16)), 2)
        if np.array_equal(series[:, a], series[:, b])
    ][:1]
    if series.shape[1] == 1:
        series = series[:, 0, : length // 2 * 2].reshape(len(series), 2, -1)
    r_hat = np.nan_to_num(summaries.r_hat(series), nan=np.inf)
    ess = np.minimum(
        summaries.ess(series, method="bulk"), summaries.ess(series, method="tail", prob=0.05)
    )
    if r_hat.max() > MOST_R_HAT:
        faults.append(
            f"R-hat is {r_hat.max():.3f} for {names[r_hat.argmax()]}, above {MOST_R_HAT}."
        )
    if not ess.min() >= LEAST_ESS:
        faults.append(f"ESS is {ess.min():.0f} for {names[ess.argmin()]}, under {LEAST_ESS}.")
    if draws.divergences:
        faults.append(f"{draws.divergences:,} transitions diverged.")
    return Health(tuple(faults), float(r_hat.max()), float(ess.min()))


def with_tests(health: Health, tests: Sequence[Test]) -> Health:
    """Add what the scores show: a narrow direction, or a variance, can mix worse than any mean."""
    if any(not np.isfinite(test.z) for test in tests):
        return replace(health, faults=(*health.faults, "A score is not a number."), usable=False)
    worst = min((t for t in tests if t.kind in ("mean", "variance")), key=lambda t: t.ess)
    if health.ess is not None and health.ess <= worst.ess:
        return health
    faults = health.faults
    if worst.ess < LEAST_ESS and (health.ess is None or health.ess >= LEAST_ESS):
        where = "a coordinate" if worst.raw else "a whitened coordinate"
        faults += (
            f"ESS is {worst.ess:.0f} for the {worst.kind} of {where} of {worst.subject.name}, "
            f"under {LEAST_ESS}.",
        )
    return replace(health, faults=faults, ess=worst.ess)
