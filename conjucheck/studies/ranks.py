"""Whether the truth's ranks among independent posterior draws are uniform, as they must be.

Each test counts the replicates whose rank falls in a band. That count is exactly binomial, so with
Bonferroni's rule the false-alarm rate is a true bound for any number of replicates.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from conjucheck.arrays import Array
from conjucheck.studies.rates import OWN_LEVEL

type Ranks = NDArray[np.int64]

KEPT = 31  # draws, so a rank is one of 0 to 31
# Where the truth lies among the draws: the ranks from the first number up to the second.
BANDS = {
    "below the median": (0, 16),
    "in the lowest quarter": (0, 8),
    "in the highest quarter": (24, 32),
    "in the lowest 16th": (0, 2),
    "in the highest 16th": (30, 32),
    "in the central half": (8, 24),
    "in the central 7/8": (2, 30),
}
_LOW, _HIGH = np.array(list(BANDS.values())).T
EXPECTED = (_HIGH - _LOW) / (KEPT + 1)


@dataclass(frozen=True)
class Uniformity:
    """Both arrays have a row for each quantity and a column for each band."""

    shares: Array
    p: Array  # two-sided, and multiplied by the number of tests

    @property
    def rejected(self) -> NDArray[np.bool_]:
        return np.asarray(self.p.min(axis=1) <= OWN_LEVEL)


def of_truth(truth: Array, draws: Array, rng: np.random.Generator) -> Ranks:
    """`draws` is (draw, quantity). Ties, as of a fixed entry or a flat density, fall at random."""
    tied = np.isclose(draws, truth, rtol=1e-13, atol=0)
    return np.asarray(((draws < truth) & ~tied).sum(axis=0) + rng.integers(tied.sum(axis=0) + 1))


def uniformity(ranks: Ranks) -> Uniformity:
    """`ranks` is (replicate, quantity)."""
    runs, quantities = ranks.shape
    counts = np.stack([((ranks >= a) & (ranks < b)).sum(axis=0) for a, b in BANDS.values()], axis=1)
    return Uniformity(counts / runs, _p(counts, runs, quantities))


def resolution(runs: int, quantities: int) -> tuple[float, float]:
    """The least errors in a normal posterior's mean (in sds) and sd that one band catches 99% of
    the time, if they are the same in every replicate. Infinite where there is none."""
    rejects = _p(np.arange(runs + 1)[:, None], runs, quantities) <= OWN_LEVEL
    fewest, most = np.argmin(rejects, axis=0), runs - np.argmin(rejects[::-1], axis=0)
    truth = special.ndtri((np.arange(200) + 0.5) / 200)[:, None]

    def caught(shift: float, scale: float) -> bool:
        below = special.ndtr((truth - shift) / scale)
        band = stats.binom.cdf(_HIGH - 1, KEPT, below) - stats.binom.cdf(_LOW - 1, KEPT, below)
        count = stats.binom(runs, band.mean(axis=0))
        return bool((count.cdf(fewest - 1) + count.sf(most)).max() >= 0.99)

    sizes = np.geomspace(0.005, 5, 140).tolist()
    return (
        next((size for size in sizes if caught(size, 1)), np.inf),
        next((size for size in sizes if caught(0, 1 + size)), np.inf),  # too wide is the harder
    )


def _p(counts: Ranks, runs: int, quantities: int) -> Array:
    law = stats.binom(runs, EXPECTED)
    tail = np.minimum(law.cdf(counts), law.sf(counts - 1))
    return np.asarray(np.minimum(2 * tail * quantities * len(BANDS), 1.0))
