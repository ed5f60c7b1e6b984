"""How often one look rejects simulated chains that follow the claim exactly."""

from dataclasses import dataclass

import numpy as np

from conjucheck.checks import budget
from conjucheck.results import Table
from conjucheck.studies import synthetic
from conjucheck.studies.rates import Rate
from conjucheck.studies.study import Study, finding
from conjucheck.studies.workers import Workers

RUNS = 600
LEVELS = (0.01, 0.001)
# The range of each kind's lag-one correlation. The gate turns away most of what lies beyond.
KINDS = {"independent": (0.0, 0.0), "autocorrelated": (0.2, 0.8), "antithetic": (-0.8, -0.2)}
# The share of the runs for each number of weights: a look's cost grows with that number.
WEIGHTS = {1: 0.48, 2: 0.33, 5: 0.12, 10: 0.04, 20: 0.015, 50: 0.015}
_LEAST = 300  # with fewer, even no alarm at all leaves the rate possibly above 1%


@dataclass(frozen=True)
class _Run:
    kind: str
    weights: int
    healthy: bool
    alarms: dict[float, bool]  # by level


def run(workers: Workers, runs: int = RUNS) -> Study:
    seen = workers.map("false alarms", _replicate, range(runs))
    groups = {kind: [r for r in seen if r.kind == kind] for kind in KINDS}
    groups |= {f"M = {size}": [r for r in seen if r.weights == size] for size in WEIGHTS}
    groups = {name: group for name, group in groups.items() if group} | {"all": seen}
    rates = {
        name: {level: Rate.of(r.alarms[level] for r in group if r.healthy) for level in LEVELS}
        for name, group in groups.items()
    }
    above = [
        f"{name} at {100 * level:g}%, with {rate}"
        for name, own in rates.items()
        for level, rate in own.items()
        if rate.exceeds(level, tests=len(groups) * len(LEVELS))
    ]
    pooled = " and ".join(f"{r} at a stated {100 * level:g}%" for level, r in rates["all"].items())
    message = f"Healthy correct runs were rejected {pooled}."
    if above:
        message += f" Above the stated rate: {'; '.join(above)}."
    healthy = sum(r.healthy for r in seen)
    table = Table(
        title="False alarms on simulated correct runs of 4 x 1,000 draws, with 95% intervals "
        "(unhealthy runs are inconclusive, and are left out of the rates)",
        columns={"chains": "", "runs": ",", "unhealthy": ".1%"}
        | {f"at {100 * level:g}%": ".2%" for level in LEVELS},
        rows=tuple(
            (
                name,
                len(group),
                Rate.of(not r.healthy for r in group).share,
                *(rate.cell for rate in rates[name].values()),
            )
            for name, group in groups.items()
        ),
    )
    return Study(
        (finding("false alarms", message, fails=bool(above), runs=healthy, least=_LEAST),), (table,)
    )


def _replicate(_: int, rng: np.random.Generator) -> _Run:
    kind = str(rng.choice(list(KINDS)))
    weights = int(rng.choice(list(WEIGHTS), p=list(WEIGHTS.values())))
    claim = synthetic.gaussian(weights, rng)
    values = synthetic.chains(claim, 1000, rng.uniform(*KINDS[kind]), rng)
    seen = synthetic.look(claim, values, LEVELS[0], rng)
    alarms = {}
    for level in LEVELS:
        budget.spend(seen.tests, level)
        alarms[level] = seen.rejects
    return _Run(kind, weights, not seen.health.faults, alarms)
