"""The statistical route: averages over the draws against the claim, in Monte Carlo errors.

Each test is on normal scores, uses ArviZ's ESS of the very series that it averages, and takes
that series' variance and skew from the claim.
"""

from collections.abc import Iterator, Sequence
from math import pi, prod, sqrt
from typing import Any

import numpy as np
from scipy import special, stats

from conjucheck.arrays import Array
from conjucheck.checks import summaries
from conjucheck.checks.budget import Kind, Test, z_score
from conjucheck.checks.subjects import Subject, is_normal
from conjucheck.checks.summaries import standardised
from conjucheck.claims.draws import Draws
from conjucheck.claims.laws import Elementwise, Law, Normal

MOST_PAIRS = 66  # all the pairs of twelve coordinates
TAILS = (0.05, 0.95)
_IMPOSSIBLE_Z = 99.0
_QUARTILE = float(special.ndtri(0.75))
_FOLDED_MEAN, _FOLDED_SD = sqrt(2 / pi), sqrt(1 - 2 / pi)
_FOLDED_SKEW = (4 / pi - 1) * _FOLDED_MEAN / _FOLDED_SD**3


def coordinates(values: Array) -> Array:
    """(chain, draw, ...) as (coordinate, chain, draw), which is ArviZ's order for arrays."""
    return np.ascontiguousarray(np.moveaxis(values.reshape(*values.shape[:2], -1), -1, 0))


def run(
    subjects: Sequence[Subject], draws: Draws, rng: np.random.Generator
) -> tuple[list[Test], dict[Subject, Array]]:
    """The tests, and each subject's scores as (coordinate, chain, draw)."""
    each = [_Tests(subject, draws, rng) for subject in subjects]
    return [test for own in each for test in own.all()], {own.subject: own.scores for own in each}


class _Tests:
    def __init__(self, subject: Subject, draws: Draws, rng: np.random.Generator) -> None:
        self.subject, self.draws, self.rng = subject, draws, rng

    def all(self) -> Iterator[Test]:
        subject, points = self.subject, self.draws.flat()
        x, law = points[subject.name], subject.entry.at(points)
        fixed = subject.entry.law is not None
        self.scores = scores = self._series(law.scores(x, self.rng))
        if fixed and isinstance(law, Elementwise):
            yield from self._coordinates(scores, raw=True)
        else:
            yield from self._coordinates(scores, raw=False)
            if fixed and law.margins is not None:
                own = self._series(law.margins.scores(x, self.rng))
                yield from self._coordinates(own, raw=True)
                if isinstance(law, Normal):
                    sd = law.gaussian.sd
                    yield from self._pairs(own, law.gaussian.covariance / np.outer(sd, sd))
        if subject.joint and len(scores) > 1:
            yield from self._pairs(scores, None)
            # For a Gaussian this is the log density, up to its constant.
            radius = np.mean(_centred(scores) ** 2, axis=0, keepdims=True)
            D = len(scores)
            yield from self._averages("radius", False, radius, 1.0, 2 / D, sqrt(8 / D))
        if subject.context:
            yield from self._dependence(scores)
        if not (is_normal(law) or subject.entry.parents):
            yield from self._support(law, x)

    def _support(self, law: Law, x: Array) -> Iterator[Test]:
        """One impossible draw is enough, unless a file's six digits can have rounded it there."""
        slack = (0.0,) if law.discrete else (0.0, 2e-5, -2e-5)
        with np.errstate(all="ignore"):
            for step in slack:
                if len(x):
                    x = x[np.isneginf(law.logpdf(x * (1 + step)))]
        if len(x):
            yield Test(
                subject=self.subject,
                kind="shape",
                raw=False,
                index=(),
                error=len(x),
                z=_IMPOSSIBLE_Z,
                ess=prod(self.draws.layout),
                detail="support",
                weight=0.0,
            )

    def _series(self, scores: Array) -> Array:
        # A far-off claim must not overflow the squares.
        return coordinates(np.clip(scores, -1e60, 1e60).reshape(*self.draws.layout, -1))

    def _averages(
        self,
        kind: Kind,
        raw: bool,
        series: Array,
        mean: Array | float,
        variance: Array | float,
        skew: Array | float,
        indices: Sequence[tuple[int, ...]] | None = None,
        **more: Any,
    ) -> list[Test]:
        # An ESS above the number of draws is real, but its estimate is too noisy to rely on.
        ess = np.minimum(summaries.ess(series, method="mean"), series[0].size)
        error = series.mean(axis=(1, 2)) - mean
        z = z_score(error, variance, skew, ess)
        return [
            Test(subject=self.subject, kind=kind, raw=raw, index=i, error=e, z=s, ess=n, **more)
            for i, e, s, n in zip(
                indices or [(i,) for i in range(len(series))],
                error.tolist(),
                z.tolist(),
                ess.tolist(),
                strict=True,
            )
        ]

    def _coordinates(self, z: Array, *, raw: bool) -> Iterator[Test]:
        squares = _centred(z) ** 2
        # Draws that are too wide fail on their variance; they should not fail on their mean too.
        spread = np.maximum(squares.mean(axis=(1, 2)), 1.0)
        yield from self._averages("mean", raw, z, 0.0, spread, 0.0)
        yield from self._averages("variance", raw, squares, 1.0, 2.0, sqrt(8))
        events = {"central half": (np.abs(z) < _QUARTILE, 0.5)}
        if raw:
            events |= {f"{p:.0%}": (z < special.ndtri(p), p) for p in TAILS}
        for detail, (event, p) in events.items():
            variance = p * (1 - p)
            skew = (1 - 2 * p) / sqrt(variance)
            yield from self._averages(
                "shape", raw, event.astype(float), p, variance, skew, detail=detail
            )

    def _pairs(self, z: Array, correlation: Array | None) -> list[Test]:
        """Every pair is looked at; the ESS, which is slow, is found for the furthest off."""
        rows, columns = np.triu_indices(len(z), 1)
        if not len(rows):
            return []
        z = _centred(z)
        rho = np.zeros(len(rows)) if correlation is None else correlation[rows, columns]
        chosen = _largest((_products(z, z)[rows, columns] - rho) / np.sqrt(1 + rho**2))
        i, j, rho = rows[chosen], columns[chosen], rho[chosen]
        variance = 1 + rho**2
        skew = 2 * rho * (3 + rho**2) / variance**1.5
        pairs = zip(i.tolist(), j.tolist(), strict=True)
        raw, weight = correlation is not None, len(rows) / len(chosen)
        # One at a time: all the products together would be many times the size of the draws.
        return [
            test
            for (a, b), mean, spread, lean in zip(pairs, rho, variance, skew, strict=True)
            for test in self._averages(
                "cross", raw, (z[a] * z[b])[None], mean, spread, lean, [(a, b)], weight=weight
            )
        ]

    def _dependence(self, z: Array) -> Iterator[Test]:
        """Neither the place nor the size of a score may follow the other variables."""
        own = np.concatenate([standardised(z), standardised(np.abs(_centred(z)))])
        skews = np.repeat([0.0, _FOLDED_SKEW], len(z))
        for name in (name for name in self.subject.context if name in self.draws.values):
            values = coordinates(self.draws.values[name])
            ranks = stats.rankdata(values.reshape(len(values), -1), axis=1).reshape(values.shape)
            normal = special.ndtri(ranks / (ranks[0].size + 1))
            other = np.concatenate([standardised(normal), standardised(np.abs(normal))])
            products = _products(own, other)
            i, j = np.unravel_index(_largest(products.ravel()), products.shape)
            yield from self._averages(
                "dependence",
                False,
                own[i] * other[j],
                0.0,
                1.0,
                skews[i] * np.mean(other[j] ** 3, axis=(1, 2)),
                [(index % len(z),) for index in i.tolist()],
                detail=name,
                weight=products.size / len(i),
            )


def _centred(series: Array) -> Array:
    return np.asarray(series - series.mean(axis=(1, 2), keepdims=True))


def _products(a: Array, b: Array) -> Array:
    return np.asarray(a.reshape(len(a), -1) @ b.reshape(len(b), -1).T / a[0].size)


def _largest(errors: Array) -> Any:
    return np.sort(np.argsort(-np.abs(errors))[:MOST_PAIRS])
