"""How often an error of a given size is caught, against the resolution that a pass states."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

import numpy as np

from conjucheck.arrays import Array
from conjucheck.checks import looks
from conjucheck.checks.looks import Look
from conjucheck.claims.adapters import as_law
from conjucheck.claims.draws import Draws
from conjucheck.results import Resolution, Table, Verdict
from conjucheck.settings import Settings
from conjucheck.studies import synthetic
from conjucheck.studies.rates import Rate
from conjucheck.studies.study import Study, finding
from conjucheck.studies.workers import Workers

RUNS = 192
FRACTIONS = (0.25, 0.5, 0.75, 1.0)  # of the stated resolution
PROCEDURES = ("sequential", "4 x 1,000")
_WEIGHTS, _CORRELATION = 3, 0.3
_STATED_MISSES = 0.01
_PILOTS = 7
_LEAST = 40  # at the stated resolution


@dataclass(frozen=True)
class _Error:
    resolution: str  # the field of `Resolution` that covers it
    spoil: Callable[[Array, Array, float], Array]  # (a whitened coordinate, another, size)


ERRORS = {
    "mean off": _Error("mean", lambda z, _, size: z + size),
    "sd low": _Error("sd", lambda z, _, size: z * (1 - size)),
    "sd high": _Error("sd", lambda z, _, size: z * (1 + size)),
    "correlation": _Error("correlation", lambda z, y, size: z * np.sqrt(1 - size**2) + y * size),
}


def run(workers: Workers, runs: int = RUNS) -> Study:
    stated = {}
    for procedure in PROCEDURES:
        pilots = workers.map(f"resolution, {procedure}", _stated, [procedure] * _PILOTS)
        for name, error in ERRORS.items():
            stated[procedure, name] = median(getattr(p, error.resolution) for p in pilots)
    cells = [(*case, f * size) for case, size in stated.items() for f in FRACTIONS]
    each = max(runs // len(cells), 1)
    verdicts = workers.map("power", _replicate, cells * each)
    # An inconclusive run is neither a catch nor a pass.
    caught = {
        cell: Rate.of(v == "disagrees" for v in verdicts[i :: len(cells)] if v != "inconclusive")
        for i, cell in enumerate(cells)
    }
    full = {", ".join(case): caught[*case, size] for case, size in stated.items()}
    full["all"] = Rate(sum(r.count for r in full.values()), sum(r.runs for r in full.values()))
    short = [
        f"{name}, with {rate}"
        for name, rate in full.items()
        if Rate(rate.runs - rate.count, rate.runs).exceeds(_STATED_MISSES, tests=len(full))
    ]
    message = f"Errors as large as the stated resolution were caught {full['all']}."
    if short:
        message += f" Short of the stated 99%: {'; '.join(short)}."
    table = Table(
        title=f"Errors caught, by their size as a share of the stated resolution ({each:,} runs "
        f"a cell; {verdicts.count('inconclusive'):,} in all were inconclusive and are left out)",
        columns={"draws": "", "error": "", "stated": ".3f"}
        | {f"{fraction:g} x": ".1%" for fraction in FRACTIONS},
        rows=tuple(
            (
                *case,
                size,
                *(caught[*case, fraction * size].share for fraction in FRACTIONS[:-1]),
                caught[*case, size].cell,
            )
            for case, size in stated.items()
        ),
    )
    power = finding("power", message, fails=bool(short), runs=full["all"].runs, least=_LEAST)
    return Study((power,), (table,))


def _stated(procedure: str, rng: np.random.Generator) -> Resolution:
    return _look(procedure, ERRORS["mean off"], 0.0, rng).resolution


def _replicate(cell: tuple[str, str, float], rng: np.random.Generator) -> Verdict:
    procedure, name, size = cell
    return _look(procedure, ERRORS[name], size, rng).verdict


def _look(procedure: str, error: _Error, size: float, rng: np.random.Generator) -> Look:
    claim = synthetic.gaussian(_WEIGHTS, rng)
    law = as_law("w", claim, None)
    i, j = rng.choice(_WEIGHTS, 2, replace=False)

    def chains(count: int, draws: int) -> Array:
        z = synthetic.scores(_WEIGHTS, draws, _CORRELATION, rng, count)
        z[..., i] = error.spoil(z[..., i], z[..., j], size)
        return law.values(z.reshape(-1, _WEIGHTS)).reshape(z.shape)

    if procedure != "sequential":
        return synthetic.look(claim, chains(4, 1000), Settings.of(finished=True).false_alarm, rng)
    return looks.sequential(
        synthetic.subjects(claim, (_WEIGHTS,)),
        lambda method, count, draws, seed, accept: Draws({"w": chains(count, draws)}),
        Settings.of(),
        rng,
    )
