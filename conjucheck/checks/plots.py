"""The numbers behind a report's figures, so that a renderer computes nothing."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import stats

from conjucheck.arrays import Array
from conjucheck.case import Curve
from conjucheck.checks.subjects import Subject
from conjucheck.claims.adapters import as_law
from conjucheck.claims.draws import Draws
from conjucheck.claims.laws import Elementwise, Normal
from conjucheck.claims.multivariate import StudentT
from conjucheck.results import Plot, finite

_SHOWN = 600  # points in a scatter
_MASSES = (0.5, 0.9, 0.99)
_MOST = 3  # figures of the posterior


def _numbers(values: Any) -> list[float | None]:
    return [finite(value) for value in np.ravel(values)]


def _thinned(values: Array) -> Array:
    return values[:: -(-len(values) // _SHOWN) or 1]


def make(subjects: Sequence[Subject], curve: Curve | None, draws: Draws | None) -> tuple[Plot, ...]:
    points = draws.flat() if draws else {}
    band = [_band(curve, points.get(curve.variable))] if curve else []
    return (*band, *list(_posteriors(subjects, points))[:_MOST])


def _posteriors(subjects: Sequence[Subject], points: dict[str, Array]) -> Iterator[Plot]:
    for subject in subjects:
        law, x = subject.entry.law, points.get(subject.name)
        if law is None or subject.role == "predictive":
            continue
        flat = None if x is None else x.reshape(len(x), -1)
        if isinstance(law, Normal | StudentT) and law.dimension > 1:
            yield _ellipses(subject, law, flat)
        elif law.margins is not None and not law.discrete:
            yield _density(subject, law.margins, flat)


def _band(curve: Curve, sampled: Array | None) -> Plot:
    margins = as_law(curve.variable, curve.predictive, None).margins
    assert margins is not None
    lower, middle, upper = (margins.frozen.ppf(p) for p in (0.05, 0.5, 0.95))
    data = {"x": curve.x, "mean": middle, "lower": lower, "upper": upper}
    data |= {"x_data": _thinned(curve.x_data), "t_data": _thinned(curve.t_data)}
    if sampled is not None:
        lower, upper = np.quantile(sampled, (0.05, 0.95), axis=0)
        data |= {"x_mcmc": curve.x_new, "mean_mcmc": sampled.mean(axis=0)}
        data |= {"lower_mcmc": lower, "upper_mcmc": upper}
    numbers = {key: _numbers(values) for key, values in data.items()}
    return Plot(
        kind="band",
        title="The predictive distribution",
        data={**numbers, "x_label": curve.axes[0], "y_label": curve.axes[1]},
    )


def _ellipses(subject: Subject, law: Normal | StudentT, x: Array | None) -> Plot:
    """The two most strongly correlated coordinates, where an error is easiest to see."""
    gaussian = (law if isinstance(law, Normal) else law.core).gaussian
    strength = np.abs(gaussian.covariance / np.outer(gaussian.sd, gaussian.sd))
    rows, columns = np.triu_indices(gaussian.size, 1)
    best = strength[rows, columns].argmax()
    pair = [int(rows[best]), int(columns[best])]
    sd = gaussian.sd[pair]
    rho = gaussian.covariance[pair[0], pair[1]] / sd.prod()
    angle, lag = np.linspace(0, 2 * np.pi, 97), np.arccos(np.clip(rho, -1, 1))
    ring = sd[:, None] * np.cos([angle, angle + lag])
    squared = (
        stats.chi2.ppf(_MASSES, 2)
        if isinstance(law, Normal)
        else 2 * stats.f.ppf(_MASSES, 2, law.dof)
    )
    names = subject.labels()
    data: dict[str, Any] = {
        "labels": [names[index] for index in pair],
        "masses": list(_MASSES),
        "contours": [
            [_numbers(axis) for axis in gaussian.mean[pair, None] + radius * ring]
            for radius in np.sqrt(squared)
        ],
    }
    if x is not None:
        data |= {"x": _numbers(_thinned(x[:, pair[0]])), "y": _numbers(_thinned(x[:, pair[1]]))}
    return Plot(kind="ellipses", title=f"The posterior of {subject.name}", data=data)


def _density(subject: Subject, margins: Elementwise, x: Array | None) -> Plot:
    low, high = (margins.each(margins.frozen.ppf(p))[0] for p in (0.002, 0.998))
    data: dict[str, Any] = {"label": subject.labels()[0]}
    if x is not None:
        ends = np.quantile(x[:, 0], (0.002, 0.998))
        low, high = min(low, ends[0]), max(high, ends[1])
        counts, edges = np.histogram(x[:, 0], bins=50, range=(low, high))
        data |= {"edges": _numbers(edges), "heights": _numbers(counts / len(x) / np.diff(edges))}
    grid = np.linspace(low, high, 200)
    pdf = margins.frozen.pdf(grid.reshape(-1, *[1] * len(margins.shape))).reshape(len(grid), -1)
    data |= {"x": _numbers(grid), "pdf": _numbers(pdf[:, 0])}
    return Plot(kind="density", title=f"The posterior of {subject.name}", data=data)
