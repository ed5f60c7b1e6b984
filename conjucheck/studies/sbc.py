"""Simulation-based calibration: do a model's draws, its density and NUTS describe one posterior?"""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import cloudpickle
import numpy as np

from conjucheck import verdict
from conjucheck.arrays import Array, Points, labels
from conjucheck.checks import summaries
from conjucheck.claims import python_file
from conjucheck.claims.user_code import UserCodeError
from conjucheck.errors import InputError
from conjucheck.families.record import Family
from conjucheck.results import Finding, Resolution, Table
from conjucheck.studies import ranks
from conjucheck.studies.rates import OWN_LEVEL
from conjucheck.studies.study import Study, finding
from conjucheck.studies.workers import Workers
from pymc_models import SamplerError

if TYPE_CHECKING:
    from pymc_models.simulation import Simulator

RUNS = 1000
LEAST = 100  # healthy replicates
MOST_UNHEALTHY = 0.05
# (tuning steps, spacing of the kept draws, target acceptance), until a chain is healthy.
_ATTEMPTS = ((150, 12, 0.8), (400, 48, 0.95), (1000, 192, 0.99))
# Kept draws lie two autocorrelation times apart, which leaves a correlation of about 0.02.
_LEAST_ESS = 2 * ranks.KEPT
_ROWS = 12


@dataclass(frozen=True)
class Subject:
    name: str
    quantities: tuple[str, ...]
    pickled: bytes  # each worker has a copy of the model, and the user's own is never touched

    @classmethod
    def of(cls, name: str, model: Any) -> "Subject":
        from pymc_models.simulation import require_generative
        from pymc_models.target import Target

        require_generative(model)
        own = [each for n, shape in Target(model).shapes.items() for each in labels(n, shape)]
        try:
            return cls(name, (*own, "log density"), cloudpickle.dumps(model))
        except Exception as error:
            raise InputError(f"model cannot be pickled for the workers: {error}") from error


def of_family(family: Family) -> Subject:
    return Subject.of(family.name, family.examples[0].make().model)


def of_user(model: Any) -> Subject:
    if not isinstance(model, str | os.PathLike):
        return Subject.of("the model", model)
    path = os.fspath(model)
    try:
        defined = python_file.load(path)
    except UserCodeError as error:
        raise InputError(f"{path}:{error.place.line}: {error}") from error
    if "model" not in defined:
        raise InputError(f"{path} must define `model`, a pymc.Model.")
    return Subject.of(path, defined["model"])


def run(workers: Workers, subject: Subject, runs: int = RUNS) -> Study:
    return judged(subject, workers.map("simulations", _replicate, [subject.pickled] * runs))


def judged(subject: Subject, seen: Sequence[ranks.Ranks | str]) -> Study:
    """`seen` holds each replicate's ranks, or why it has none."""
    quantity = f"ranks in {subject.name}"
    faults = Counter(each for each in seen if isinstance(each, str))
    healthy = np.array([each for each in seen if not isinstance(each, str)])
    if faults.total() > MOST_UNHEALTHY * len(seen):
        causes = "; ".join(f"{fault} ({count:,})" for fault, count in faults.most_common(3))
        sick = Finding(
            quantity=quantity,
            verdict="inconclusive",
            route="health",
            message=f"{faults.total():,} of {len(seen):,} replicates stayed unhealthy on longer "
            f"chains with smaller steps, and {MOST_UNHEALTHY:.0%} is the most allowed: {causes}.",
            hint="Reparameterise the model, or narrow a prior that gives extreme data.",
        )
        return Study((sick,), ())
    test = ranks.uniformity(healthy)
    order = np.argsort(test.p.min(axis=1), kind="stable")
    counted = f"{len(healthy):,} replicates of {subject.name}"
    if faults:
        counted += f" ({faults.total():,} more were unhealthy)"
    fails = bool(test.rejected.any())
    if fails:
        worst = order[0], int(test.p[order[0]].argmin())
        message = (
            f"In {counted}, the ranks are not uniform for "
            f"{verdict.listed(subject.quantities[i] for i in order if test.rejected[i])}. The true "
            f"{subject.quantities[worst[0]]} lay {list(ranks.BANDS)[worst[1]]} of the draws in "
            f"{test.shares[worst]:.1%} of them, where {ranks.EXPECTED[worst[1]]:.1%} is expected."
        )
    else:
        message = f"In {counted}, the ranks are uniform at a false-alarm rate of {OWN_LEVEL:g}."
        mean, sd = ranks.resolution(*healthy.shape)
        if np.isfinite([mean, sd]).all():
            reach = verdict.rounded_up(Resolution(mean=mean, sd=sd))
            message += (
                f" A mean always {reach.mean:g} sd off, or an sd {reach.sd:.0%} off, would have "
                "been caught 99 times in 100."
            )
    hint = (
        "The model's draws and its density differ (a CustomDist whose random and logp do not "
        "match, or a transform that constrains a prior), or NUTS misses part of the posterior."
    )
    found = finding(quantity, message, fails=fails, runs=len(healthy), least=LEAST, hint=hint)
    shown = [i for i, name in enumerate(ranks.BANDS) if "median" in name or "central" in name]
    table = Table(
        title=f"Where the truth lay among the draws, in {subject.name}"
        + (f" (the {_ROWS} furthest off)" if len(order) > _ROWS else ""),
        columns={"quantity": ""} | {list(ranks.BANDS)[i]: ".1%" for i in shown} | {"p": ".2g"},
        rows=(
            ("expected", *ranks.EXPECTED[shown].tolist(), None),
            *(
                (subject.quantities[i], *test.shares[i, shown].tolist(), float(test.p[i].min()))
                for i in sorted(order[:_ROWS])
            ),
        ),
    )
    return Study((found,), (table,))


@lru_cache(maxsize=4)
def _simulator(pickled: bytes) -> "Simulator":
    from pymc_models.simulation import Simulator

    return Simulator(cloudpickle.loads(pickled))


def _replicate(pickled: bytes, rng: np.random.Generator) -> ranks.Ranks | str:
    try:
        return _ranks(_simulator(pickled), rng)
    except SamplerError as error:
        return str(error)


def _ranks(simulator: "Simulator", rng: np.random.Generator) -> ranks.Ranks | str:
    # A chain is retried or dropped without a look at the truth, so the ranks stay uniform.
    truth = simulator.simulate(rng)
    for tune, spacing, accept in _ATTEMPTS:
        seed = int(rng.integers(2**31))
        draws = spacing * ranks.KEPT
        chain = simulator.sample(draws=draws, tune=tune, target_accept=accept, seed=seed)
        fault = "divergences" if chain.divergences else _mixing(_flat(chain.values), chain.logp)
        if fault:
            continue
        points = {
            name: np.concatenate([truth[name][None], values[spacing - 1 :: spacing]])
            for name, values in chain.values.items()
        }
        # The parameters' own ranks are uniform even if the sampler ignores the data.
        values = np.column_stack([_flat(points), simulator.log_density(points)])
        return ranks.of_truth(values[0], values[1:], rng)
    return fault


def _flat(points: Points) -> Array:
    return np.column_stack([values.reshape(len(values), -1) for values in points.values()])


def _mixing(values: Array, logp: Array) -> str:
    """What is wrong with a chain of shape (draw, coordinate), if anything."""
    if not np.isfinite(values).all():
        return "draws that are not finite"
    moving = np.ptp(values, axis=0) > 0
    if not moving.any():
        return "a chain that never moves"
    series = np.vstack([values.T[moving], logp])[:, None]
    # An antithetic chain mixes fast in its place and slowly in its spread.
    spread = np.abs(series - np.median(series, axis=-1, keepdims=True))
    ess = summaries.ess(np.concatenate([series, spread]), method="mean")
    return "" if ess.min() >= _LEAST_ESS else "too low an ESS"
