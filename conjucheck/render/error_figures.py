"""The figures that tell Monte Carlo error from a mistake."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.ticker import NullLocator, PercentFormatter, StrMethodFormatter

from conjucheck.render import marks, numbers, wording
from conjucheck.render.marks import Words, arrays
from conjucheck.render.svg import EXACT, INK, MUTED, REJECTED, RULE, SAMPLED
from conjucheck.results import Finding

_CELL = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.47


def covariance(axes: Axes, data: Mapping[str, Any]) -> Words:
    (z,), limit = arrays(data, "z"), data["limit"]
    names = [marks.label(name, 12) for name in data["labels"]]
    cells = [(j, i, z[i, j]) for i, j in np.argwhere(np.isfinite(z))]
    colours = [
        to_rgba(SAMPLED if value > 0 else EXACT, 0.06 + 0.6 * min(abs(value) / limit, 1))
        for _, _, value in cells
    ]
    outlines = [REJECTED if abs(value) > limit else "none" for _, _, value in cells]
    squares = [_CELL + np.array([x, y]) for x, y, _ in cells]
    axes.add_collection(PolyCollection(squares, facecolors=colours, edgecolors=outlines))
    for x, y, value in cells:
        shown = f"{value:+z.1f}" if abs(value) < 9.95 else f"{np.clip(value, -999, 999):+.0f}"
        size = 7 if len(z) > 6 else 9
        axes.text(x, y, shown, ha="center", va="center", fontsize=size, in_layout=False)
    long = max(map(len, names)) > 3
    axes.set_xticks(range(len(z)), names, rotation=45 * long, ha="right" if long else "center")
    axes.set_yticks(range(len(z)), names)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set(xlim=(-0.5, len(z) - 0.5), ylim=(len(z) - 0.5, -0.5))
    caption = (
        "Each cell is the draws' entry minus the closed form's, in Monte Carlo errors: orange "
        "above, blue below. Where the two agree the cells are faint, mostly within ±2. One beyond "
        f"±{limit:.1f} is outlined."
    )
    if len(z) < data["size"]:
        caption += f" These are the entries furthest off, among {data['size']} coordinates."
    worst = max(abs(value) for _, _, value in cells)
    return Words(caption, f"A triangle of {len(cells)} errors, the largest {worst:.1f}.")


def ecdf(axes: Axes, data: Mapping[str, Any]) -> Words:
    p, difference, band = arrays(data, "p", "difference", "band")
    p, difference, band = np.r_[0, p, 1], np.r_[0, difference, 0], np.r_[0, band, 0]
    mass, outside = numbers.percent(data["mass"]), np.abs(difference) > band
    axes.fill_between(p, -band, band, color=EXACT, alpha=0.18, linewidth=0, label=f"{mass} band")
    axes.axhline(0, color=EXACT, linewidth=1)
    axes.plot(p, difference, color=SAMPLED, label="MCMC")
    if outside.any():
        axes.plot(p[outside], difference[outside], "X", color=REJECTED, mew=0, label="outside")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="the closed form's probability below a point", ylabel="ECDF minus CDF")
    which = f", the worst of {data['among']}" if data["among"] > 1 else ""
    caption = (
        f"The share of draws below each point, less the closed form's, for {data['label']}{which}. "
        f"Right draws stay inside the band in {mass} of runs, autocorrelation allowed for. A hump "
        "is a wrong mean, and an S a wrong spread."
    )
    return Words(caption, f"A curve that {'leaves' if outside.any() else 'stays in'} its band.")


def convergence(axes: Axes, data: Mapping[str, Any]) -> Words:
    draws, mean, sd, reference = arrays(data, "draws", "mean", "sd", "reference")
    axes.loglog(draws, reference, "--", color=MUTED, linewidth=1, label="1/√n")
    axes.plot(draws, mean, "o-", color=SAMPLED, markersize=3, linewidth=1, label="means")
    axes.plot(draws, sd, "s-", color=EXACT, markersize=3, linewidth=1, mfc="none", label="sds")
    for axis in (axes.xaxis, axes.yaxis):  # the default labels are mathtext, which is off
        axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axis.set_minor_locator(NullLocator())
    axes.set(xlabel="draws, n", ylabel="error, in posterior sds")
    caption = (
        "The root mean square error of the draws' means and sds. Monte Carlo error keeps falling "
        "along with the dashed line. A mistake does not: its curve levels off."
    )
    alt = f"After {draws[-1]:,.0f} draws the error is {mean[-1]:.2g} in means, {sd[-1]:.2g} in sds."
    return Words(caption, alt)


def rows(axes: Axes, findings: Sequence[Finding], lanes: list[str], limit: float | None) -> Words:
    # A lane for each finding; within it, the rows run from top to bottom.
    z, y, flags = np.array(
        [
            (row.z, lane + 0.6 * ((index + 0.5) / len(finding.rows) - 0.5), row.rejected)
            for lane, finding in enumerate(findings)
            for index, row in enumerate(finding.rows)
            if numbers.exists(row.z)
        ]
    ).T
    rejected = flags > 0
    caption = (
        "Each mark is one row of the tables. Where the two agree, z scatters about zero like a"
        " standard normal: mostly within ±2."
    )
    scale = limit if numbers.exists(limit) else 4.0
    # One gross error must not squeeze the limits together.
    edge = float(np.clip(np.abs(z).max(), 1.15 * scale, 5 * scale))
    shown = np.clip(z, -edge, edge)

    axes.axvline(0, color=RULE, linewidth=1)
    for chosen, marker, colour, size, label in (
        (~rejected, "o", EXACT, 3.2, "not rejected"),
        (rejected, "X", REJECTED, 6, "rejected"),
    ):
        if chosen.any():
            axes.plot(
                shown[chosen],
                y[chosen],
                marker,
                color=colour,
                ms=size,
                mew=0,
                alpha=0.8,
                label=label,
            )
    if numbers.exists(limit):
        for side, name in ((-limit, f"±{limit:.1f}"), (limit, None)):
            axes.axvline(side, color=MUTED, linestyle="--", linewidth=1, label=name)
        caption += f" A mean or an sd is rejected beyond the dashed lines, at ±{limit:.1f}."
    if (shown != z).any():
        caption += f" Errors beyond ±{edge:.0f} are drawn at the edge."
    axes.set_yticks(range(len(findings)), lanes)
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.spines["left"].set_visible(False)
    axes.set(xlabel="z", xlim=(-1.06 * edge, 1.06 * edge), ylim=(len(findings) - 0.5, -0.5))
    alt = f"The z of {wording.counted(z.size, 'row')} by quantity, {rejected.sum():,} rejected."
    return Words(caption, alt)
