"""Exact leave-one-out densities: tested by Bayes' rule, and set beside ArviZ's PSIS-LOO.

PSIS is an approximation with a bias of its own, so its difference is shown and decides nothing.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conjucheck.arrays import Array, Points
from conjucheck.case import LeaveOneOut
from conjucheck.checks import probes
from conjucheck.claims.draws import Draws
from conjucheck.claims.entries import Entry, in_order, joint_draws, joint_logpdf, parents_of
from conjucheck.results import Blame, Finding, Outcome, Table, finite
from pymc_models.density import pointwise
from pymc_models.target import Target

MOST_TESTED = 30  # points, each of which takes a refit
MOST_SHOWN = 200
MOST_DRAWS = 8000
HIGH_K = 0.7
_PROBES = 8


def _chosen(log_density: Array, most: int) -> NDArray[np.int_]:
    """All the points or, of many, the least well predicted and an even spread of the rest."""
    if len(log_density) <= most:
        return np.arange(len(log_density))
    even = np.linspace(0, len(log_density) - 1, most // 2).astype(int)
    return np.union1d(np.argsort(log_density)[: most // 2], even)


def _entries(claims: Mapping[str, Any], target: Target) -> list[Entry]:
    return in_order(
        [
            Entry(name, claim, target.shapes[name], parents_of(name, claim, target.names))
            for name, claim in claims.items()
        ]
    )


def by_bayes_rule(
    claim: LeaveOneOut,
    posterior: Sequence[Entry],
    target: Target,
    resolution: float | None,
    rng: np.random.Generator,
) -> Finding:
    """p(t_n | the others) = p(t_n | theta) q(theta | the others) / q(theta), at every theta.

    `resolution` is that to which the posterior is known to be the model's, if it is.
    """
    verdict: Outcome = "inconclusive"
    message = "It can be tested only once Bayes' rule holds for the whole posterior."
    if resolution is not None:
        rows = _chosen(claim.log_density, MOST_TESTED)
        points = joint_draws(posterior, np.ones(_PROBES), rng)
        refits = [joint_logpdf(_entries(claim.without(n), target), points) for n in rows.tolist()]
        implied = pointwise(Target(claim.twin(rows)), "t", points) + np.transpose(refits)
        errors = np.abs(
            implied - joint_logpdf(posterior, points)[:, None] - claim.log_density[rows]
        )
        worst, tolerance = errors.max(axis=0), max(10 * resolution, 1e-9)
        verdict = "agrees" if worst.max() <= tolerance else "disagrees"
        message = (
            f"Bayes' rule holds at {len(rows)} of {len(claim.log_density):,} left-out points, "
            f"to {tolerance:.0e}."
            if verdict == "agrees"
            else f"It is off by {worst.max():.2g} with point {rows[worst.argmax()]} left out."
        )
    blame: Blame | None = "formula or model" if verdict == "disagrees" else None
    return Finding(quantity="log_loo", verdict=verdict, route="exact", message=message, blame=blame)


def beside_psis(
    claim: LeaveOneOut,
    posterior: Sequence[Entry],
    target: Target,
    draws: Draws,
    rng: np.random.Generator,
) -> tuple[Finding, Table]:
    from arviz_stats.base import array_stats

    rows = _chosen(claim.log_density, MOST_SHOWN)
    exact, some = claim.log_density[rows], Target(claim.twin(rows))

    def psis(points: Points) -> tuple[Array, Array]:
        terms = pointwise(some, "t", points)
        with np.errstate(all="ignore"):
            estimate, k, _ = array_stats.loo(terms.T[:, None, :])
        return estimate, k

    total = int(np.prod(draws.layout))
    thinned = probes.take(draws.flat(), slice(None, None, -(-total // MOST_DRAWS)))
    sampled, k = psis(thinned)
    # The same on independent draws of the closed form, where no sampler can be at fault.
    ideal, _ = psis(joint_draws(posterior, np.ones(len(thinned[target.names[0]])), rng))
    gap, high = sampled - exact, k > HIGH_K
    message = (
        f"Over {len(rows)} points PSIS gives {sampled.sum():.2f} and the closed form "
        f"{exact.sum():.2f}, a difference of {gap.sum():+.2f}; on exact independent draws it is "
        f"{(ideal - exact).sum():+.2f}. "
    )
    if high.any():
        message += (
            f"The {high.sum()} with Pareto k above {HIGH_K} account for {gap[high].sum():+.2f}. "
        )
    message += "This is PSIS's own bias and noise, and is held against neither formula nor sampler."
    columns = {
        "point": "d",
        "exact": ".4f",
        "PSIS": ".4f",
        "difference": "+.4f",
        "on exact draws": "+.4f",
        "Pareto k": ".2f",
        "": "",
    }
    numbers = np.column_stack([exact, sampled, gap, ideal - exact, k])
    table = Table(
        title="Leave-one-out log densities",
        columns=columns,
        rows=tuple(
            (n, *map(finite, line), "PSIS is unreliable" if flag else "")
            for n, line, flag in zip(rows.tolist(), numbers, high, strict=True)
        ),
    )
    return Finding(
        quantity="PSIS-LOO", verdict="skipped", route="statistical", message=message
    ), table
