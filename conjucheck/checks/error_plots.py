"""The numbers behind the figures that show the draws' errors, in Monte Carlo units."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import special

from conjucheck.arrays import Array
from conjucheck.checks.budget import Test
from conjucheck.checks.looks import Look
from conjucheck.checks.subjects import Subject
from conjucheck.claims.laws import Elementwise, Normal
from conjucheck.results import Plot

BAND = 0.99
_STEP, _GRID = 0.25, np.linspace(-2, 2, 17)  # the scores at which the ECDF is read
_BATCHES = 32
_WIDEST = 12  # coordinates in the figure of a covariance
_LENGTHS = 30


def make(seen: Look) -> Iterator[Plot]:
    subject = next((s for s in seen.scores if _has_covariance(s)), None)
    if subject is not None:
        yield _covariance(subject, [t for t in seen.tests if t.subject is subject], seen)
    # Where something fails, the figures are about that.
    failing = {test.subject for test in seen.tests if test.rejected}
    failing = failing or {s for s in seen.scores if s.role != "predictive"} or set(seen.scores)
    scores = {s: z for s, z in seen.scores.items() if s in failing}
    yield _ecdf(scores)
    yield _convergence(list(scores.values()))


def _has_covariance(subject: Subject) -> bool:
    law = subject.entry.law
    return isinstance(law, Normal) and law.dimension > 1


def _covariance(subject: Subject, tests: Sequence[Test], seen: Look) -> Plot:
    """The z of each entry that was tested: of a wide matrix, those furthest off."""
    entries = [t for t in tests if t.raw and t.kind in ("variance", "cross")]
    worst_first = (i for t in sorted(entries, key=lambda t: -abs(t.z)) for i in t.index)
    shown = sorted(list(dict.fromkeys(worst_first))[:_WIDEST])
    z = {(test.index[-1], test.index[0]): test.z for test in entries}
    names = subject.coordinates or [str(i) for i in range(max(shown) + 1)]
    data = {
        "labels": [names[i] for i in shown],
        "z": [[z.get((i, j)) for j in shown] for i in shown],
        "limit": max(test.limit for test in entries),
        "size": len(seen.scores[subject]),
    }
    name = subject.spread_name if subject.spread_name != subject.name else f"cov({subject.name})"
    return Plot(kind="covariance", title=f"{name} against the sample covariance", data=data)


def ecdf_errors(scores: Array, curves: int) -> tuple[Array, Array]:
    """ECDF minus CDF on the grid, and a band that holds all of `curves` such curves at once.

    `scores` is (coordinate, chain, draw). The band rests on the scatter between long batches of
    draws, which allows for autocorrelation, and is never narrower than for independent draws.
    """
    D, chains, length = scores.shape
    each = max(_BATCHES // chains, 1)
    batches, size = chains * each, length // each
    cells = np.clip((scores[..., : each * size] - _GRID[0]) / _STEP + 1, 0, len(_GRID))
    cells = cells.reshape(D * batches, size).astype(np.intp)
    cells += (len(_GRID) + 1) * np.arange(D * batches)[:, None]
    counts = np.bincount(cells.ravel(), minlength=D * batches * (len(_GRID) + 1))
    below = counts.reshape(D, batches, -1).cumsum(axis=-1)[..., :-1] / size
    p = special.ndtr(_GRID)
    # The tails hold too few draws to show their own autocorrelation, so they borrow the rest's.
    inflation = below.var(axis=1, ddof=1) * size / (p * (1 - p))
    inflation = np.maximum(inflation, np.maximum(inflation.mean(axis=1, keepdims=True), 1))
    quantile = -special.stdtrit(batches - 1, (1 - BAND) / (2 * curves * len(_GRID)))
    return below.mean(axis=1) - p, quantile * np.sqrt(inflation * p * (1 - p) / (batches * size))


def _ecdf(scores: Mapping[Subject, Array]) -> Plot:
    labels = [label for subject, z in scores.items() for label in _labels(subject, len(z))]
    found = [ecdf_errors(z, len(labels)) for z in scores.values()]
    difference, band = (np.concatenate(part) for part in zip(*found, strict=True))
    worst = int(np.abs(difference / band).max(axis=1).argmax())
    data = {
        "label": labels[worst],
        "among": len(labels),
        "mass": BAND,
        "p": special.ndtr(_GRID).tolist(),
        "difference": difference[worst].tolist(),
        "band": band[worst].tolist(),
    }
    return Plot(kind="ecdf", title="The shape of the distribution", data=data)


def _labels(subject: Subject, count: int) -> list[str]:
    if isinstance(subject.entry.law, Elementwise):
        return subject.labels()
    given = f" given {', '.join(subject.entry.parents)}" if subject.entry.parents else ""
    if count == 1:
        return [subject.name + given]
    return [f"whitened coordinate {i} of {subject.name}{given}" for i in range(count)]


def _convergence(scores: Sequence[Array]) -> Plot:
    """Root mean square errors over the coordinates, from the start of every chain."""
    chains, length = scores[0].shape[1:]
    ends = np.unique(np.geomspace(3, length, _LENGTHS).round().astype(int))
    starts, draws = np.r_[0, ends[:-1]], chains * ends

    def average(power: int) -> Array:
        sums = [np.add.reduceat(z**power, starts, axis=2).sum(axis=1) for z in scores]
        return np.asarray(np.concatenate(sums).cumsum(axis=1) / draws)

    mean = average(1)
    sd = np.sqrt(np.maximum(average(2) - mean**2, 0))
    errors = {"mean": mean, "sd": sd - 1}
    data = {name: np.sqrt(np.mean(error**2, axis=0)).tolist() for name, error in errors.items()}
    data |= {"draws": draws.tolist(), "reference": (draws**-0.5).tolist()}
    return Plot(kind="convergence", title="The error as the draws grow", data=data)
