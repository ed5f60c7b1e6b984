"""ArviZ's diagnostics of many series, shared out among the cores."""

import os
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from arviz_stats.base import array_stats

from conjucheck.arrays import Array

_WORTH_THREADS = 100_000  # values


def standardised(series: Array) -> Array:
    """Each (chain, draw) block at mean 0 and sd 1: ArviZ takes a tiny spread for none."""
    centred = series - series.mean(axis=(-2, -1), keepdims=True)
    size = np.abs(centred).max(axis=(-2, -1), keepdims=True)
    centred /= np.where(size > 0, size, 1.0)
    sd = np.sqrt(np.einsum("...cd,...cd->...", centred, centred) / np.prod(series.shape[-2:]))
    centred /= np.where(sd > 0, sd, 1.0)[..., None, None]
    return np.asarray(centred)


def _of_each(name: str, series: Array, **options: Any) -> Array:
    """`series` is (coordinate, chain, draw). An MCSE is in units of its series' sd."""

    def work(part: Array) -> list[float]:
        with np.errstate(all="ignore"):  # one at a time, each stays in the cache
            return [getattr(array_stats, name)(standardised(one), **options) for one in part]

    threads = min(os.cpu_count() or 1, len(series)) if series.size >= _WORTH_THREADS else 1
    if threads == 1:
        return np.array(work(series), dtype=float)
    # ArviZ saves and restores the warning filters, which threads would leave muddled.
    with warnings.catch_warnings(), ThreadPoolExecutor(threads) as pool:
        return np.concatenate(list(pool.map(work, np.array_split(series, threads))), dtype=float)


ess, r_hat, mcse = (partial(_of_each, name) for name in ("ess", "rhat", "mcse"))
