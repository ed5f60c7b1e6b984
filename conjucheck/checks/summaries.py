"""ArviZ's diagnostics of many series, shared out among the cores."""

import os
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from arviz_stats.base.array import BaseArray

from conjucheck.arrays import Array

_WORTH_THREADS = 100_000  # values
_LONG, _MOST_LAGS = 2000, 40


class _FewLags(BaseArray):  # type: ignore[misc]
    """The same numbers, sooner. An ESS reads lags only until a pair of them sums to zero."""

    def autocov(self, ary: Array, axis: int = -1) -> Array:
        chains, n = ary.shape
        if n >= _LONG and chains > 1:
            means = ary.mean(axis=1)
            centred, between = ary - means[:, None], means.var(ddof=1)
            lags: list[Array] = []
            while len(lags) < _MOST_LAGS:
                for lag in (len(lags), len(lags) + 1):
                    lags.append(np.vecdot(centred[:, : n - lag], centred[:, lag:]) / n)
                # The pair's autocorrelations, times the variance. The margin is for rounding.
                within = lags[0].mean()
                pair = (lags[-2] + lags[-1]).mean() + 2 * (between - within / (n - 1))
                if pair < -1e-10 * within:
                    return np.transpose(lags)
        return np.asarray(super().autocov(ary, axis))


_ARVIZ = _FewLags()


def standardised(series: Array) -> Array:
    """Each (chain, draw) block at mean 0 and sd 1: ArviZ takes a tiny spread for none."""
    centred = series - series.mean(axis=(-2, -1), keepdims=True)
    size = np.maximum(centred.max(axis=(-2, -1)), -centred.min(axis=(-2, -1)))
    centred /= np.where(size > 0, size, 1.0)[..., None, None]
    sd = np.sqrt(np.vecdot(centred, centred).mean(axis=-1) / series.shape[-1])
    centred *= 1 / np.where(sd > 0, sd, 1.0)[..., None, None]
    return np.asarray(centred)


def _of_each(name: str, series: Array, **options: Any) -> Array:
    """`series` is (coordinate, chain, draw). An MCSE is in units of its series' sd."""

    def work(part: Array) -> list[float]:
        with np.errstate(all="ignore"):  # one at a time, each stays in the cache
            return [getattr(_ARVIZ, name)(standardised(one), **options) for one in part]

    sorts = options.get("method") not in ("mean", "sd")  # the rest is too brief to share
    threads = min(os.cpu_count() or 1, len(series)) if sorts and series.size > _WORTH_THREADS else 1
    if threads == 1:
        return np.array(work(series), dtype=float)
    # ArviZ saves and restores the warning filters, which threads would leave muddled.
    with warnings.catch_warnings(), ThreadPoolExecutor(threads) as pool:
        return np.concatenate(list(pool.map(work, np.array_split(series, threads))), dtype=float)


ess, r_hat, mcse = (partial(_of_each, name) for name in ("ess", "rhat", "mcse"))
