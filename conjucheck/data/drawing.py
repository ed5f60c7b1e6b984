"""The numbers behind the figures of a fit, from a bounded sample of its rows."""

import math

import numpy as np
import pandas as pd

from conjucheck.data import margins
from conjucheck.data.regression import Regression
from conjucheck.estimates import MASS
from conjucheck.results import Plot

_MOST_POINTS = 1500
_GRID = 200


def plots(regression: Regression) -> list[Plot]:
    design, name = regression.design, regression.only_input()
    sample, (low, high) = _sample(regression, name)
    t = design.targets(sample)
    fitted = margins.targets(regression, *design.matrix(sample)).mean
    share = f" ({len(t):,} of the rows, at random)" if len(t) < regression.rows else ""

    def scatter(title: str, label: str, y: object, slope: int, caption: str) -> Plot:
        labels = [f"fitted {regression.target}", label]
        data = {"x": fitted, "y": y, "labels": labels, "slope": slope, "caption": caption}
        return Plot(kind="scatter", title=title + share, data=data)

    caption = (
        "Where the model suits the data, they scatter evenly about zero, with no curve or fan."
    )
    residuals = scatter("The residuals", "residual", t - fitted, 0, caption)
    if name is None:
        caption = "The closer the points lie to the line, the more of the target the terms explain."
        return [scatter("The fit", regression.target, t, 1, caption), residuals]

    alias, x = design.formula.aliases.of[name], regression.reach(name, low, high, _GRID)
    Phi, Phi_low = design.matrix(pd.DataFrame({alias: x}))
    usable = np.isfinite(Phi).all(axis=1)
    band = margins.targets(regression, Phi[usable], None if Phi_low is None else Phi_low[usable])
    data = {
        "x": x[usable],
        "mean": band.mean,
        "lower": band.lower,
        "upper": band.upper,
        "mass": MASS,
        "labels": [name, regression.target],
        "x_data": sample[alias].to_numpy(),
        "t_data": t,
    }
    return [
        Plot(kind="band", title=f"The fit, and where new data fall{share}", data=data),
        residuals,
    ]


def _sample(regression: Regression, name: str | None) -> tuple[pd.DataFrame, tuple[float, float]]:
    """Some rows, and the range over all of them of the column `name`."""
    N, design = regression.rows, regression.design
    chosen = np.sort(np.random.default_rng(0).choice(N, min(N, _MOST_POINTS), replace=False))
    parts, start, low, high = [], 0, math.inf, -math.inf
    for frame in design:
        parts.append(frame.iloc[chosen[(chosen >= start) & (chosen < start + len(frame))] - start])
        start += len(frame)
        if name is not None:
            x = frame[design.formula.aliases.of[name]]
            low, high = min(low, x.min()), max(high, x.max())
    return pd.concat(parts), (low, high)
