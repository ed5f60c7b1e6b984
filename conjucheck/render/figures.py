"""The figures of a report, each with a caption that says what to see."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from conjucheck.arrays import Array
from conjucheck.errors import InputError
from conjucheck.render import error_figures, marks, numbers, svg, wording
from conjucheck.render.marks import Words, arrays
from conjucheck.render.svg import EXACT, INK, SAMPLED
from conjucheck.results import Plot, Result

# Inches. Narrow, so that the text can be read where a phone shows one figure across.
_WIDTH, _HEIGHT = 4.3, 3.2
_AXES = (("x", "input"), ("y", "target"))
_LANE = 22  # characters in a line of a label on the vertical axis


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    svg: str  # with its alternative text
    alt: str = ""


def pictures(result: Result, serials: Iterator[int]) -> list[Picture]:
    """Each of the plots, and then the errors. `serials` keeps a page's ids apart."""
    done = plotted(result.plots, serials)
    with svg.style():
        scored = [f for f in result.findings if any(numbers.exists(row.z) for row in f.rows)]
        if scored:
            lanes = [_lane(wording.name(finding, result)) for finding in scored]
            pitch = 0.36 if any("\n" in lane for lane in lanes) else 0.25
            axes = _axes(max(_HEIGHT, 0.8 + pitch * len(scored)))
            limit = result.chains.z_limit if result.chains else None
            done.append(
                _picture(
                    "The errors", axes, error_figures.rows(axes, scored, lanes, limit), serials
                )
            )
    return done


def plotted(plots: Sequence[Plot], serials: Iterator[int]) -> list[Picture]:
    done = []
    with svg.style():
        for plot in plots:
            axes = _axes(_HEIGHT)
            try:
                words = _KINDS[plot.kind](axes, plot.data)
            except (LookupError, TypeError, ValueError) as error:  # a saved report was edited
                raise InputError(
                    f"The data of the figure {plot.title!r} are damaged: {error!r}."
                ) from error
            done.append(_picture(plot.title, axes, words, serials))
    return done


def _picture(title: str, axes: Axes, words: Words, serials: Iterator[int]) -> Picture:
    figure = axes.get_figure(root=True)
    assert figure is not None
    if axes.get_legend_handles_labels()[0]:
        figure.legend(loc="outside upper center", ncols=3)
    alt = wording.printable(f"{title}. {words.alt}")
    return Picture(
        title, words.caption, svg.inline(figure, prefix=f"f{next(serials)}", alt=alt), alt
    )


def _band(axes: Axes, data: Mapping[str, Any]) -> Words:
    x, mean, lower, upper = arrays(data, "x", "mean", "lower", "upper")
    x_mcmc, *sampled = arrays(data, "x_mcmc", "mean_mcmc", "lower_mcmc", "upper_mcmc")
    x_data, t_data = arrays(data, "x_data", "t_data")
    mass = numbers.percent(data.get("mass", 0.9))
    caption = f"The line and the band are the closed form's mean and central {mass}."
    alt = "A curve with a shaded band along the input"

    axes.fill_between(x, lower, upper, color=EXACT, alpha=0.18, linewidth=0)
    axes.plot(x, mean, color=EXACT, label="closed form")
    if x_mcmc.size:
        axes.vlines(x_mcmc, sampled[1], sampled[2], color=SAMPLED, linewidth=1)
        for edge in sampled[1:]:
            axes.plot(x_mcmc, edge, "_", color=SAMPLED, markersize=6, markeredgewidth=1.5)
        axes.plot(x_mcmc, sampled[0], "D", color=SAMPLED, markersize=3.5, label="MCMC")
        caption += (
            " The diamonds and bars are the same from the draws. Where the two agree, each diamond"
            " lies on the line and each bar ends at the edges of the band."
        )
        alt += f", and bars from the draws at {wording.counted(x_mcmc.size, 'input')}"
    if x_data.size:
        _points(axes, x_data, t_data, label="data")
        alt += f", over {wording.counted(x_data.size, 'data point')}"

    window = _window(x, lower, upper, x_data, t_data)
    drawn = axes.dataLim
    if window and drawn.height > window[1] - window[0]:
        margin = 0.03 * (window[1] - window[0])
        axes.set_ylim(max(drawn.y0 - margin, window[0]), min(drawn.y1 + margin, window[1]))
        caption += " The scale is kept to the data, so some values run off the chart."
    across, up = map(
        marks.label, data.get("labels") or [data.get(f"{a}_label") or b for a, b in _AXES]
    )
    axes.set(xlabel=across, ylabel=up)
    return Words(caption, f"{alt}.")


def _scatter(axes: Axes, data: Mapping[str, Any]) -> Words:
    x, y = arrays(data, "x", "y")
    across, up = map(marks.label, data["labels"])
    _points(axes, x, y)
    ends = np.array([x.min(), x.max()])
    axes.plot(ends, data["slope"] * ends, color=EXACT)
    axes.set(xlabel=across, ylabel=up)
    return Words(data["caption"], f"{up} against {across}, {wording.counted(x.size, 'point')}.")


def _points(axes: Axes, x: Array, y: Array, label: str | None = None) -> None:
    size = 3.5 if x.size <= 200 else 1.5
    axes.plot(x, y, "o", color=INK, markersize=size, mfc="none", mew=0.7, label=label)


def _window(
    x: Array, lower: Array, upper: Array, x_data: Array, t_data: Array
) -> tuple[float, float] | None:
    """The most of the vertical axis that leaves the data readable, however the band grows."""
    inputs, targets = _finite(x_data), _finite(t_data)
    if not (inputs.size and targets.size and x.size):
        return None
    # The band's usual width at the data gives a scale even to a single point.
    widths = _finite(np.interp(inputs, x, upper - lower))
    room = max(np.ptp(targets), 2 * np.median(widths) if widths.size else 0.0)
    return (targets.min() - room, targets.max() + room) if room > 0 else None


def _ellipses(axes: Axes, data: Mapping[str, Any]) -> Words:
    x, y = arrays(data, "x", "y")
    first, second = data["labels"]
    masses = ", ".join(numbers.percent(mass) for mass in data["masses"])
    caption = f"From the inside out, the curves hold {masses} of the closed form's probability."
    alt = f"Contours of the closed form in {first} and {second}"
    if x.size:
        axes.plot(x, y, "o", color=SAMPLED, markersize=2.6, mew=0, alpha=0.7, label="MCMC")
        caption += " Where the two agree, the cloud of draws has the same centre, tilt and spread."
        alt += f", over {wording.counted(x.size, 'draw')}"
    for index, contour in enumerate(data["contours"]):
        xs, ys = np.array(contour, dtype=float)
        axes.plot(xs, ys, color=EXACT, linewidth=1.4, label=None if index else "closed form")
    axes.set(xlabel=marks.label(first), ylabel=marks.label(second))
    return Words(caption, f"{alt}.")


def _density(axes: Axes, data: Mapping[str, Any]) -> Words:
    x, pdf, edges, heights = arrays(data, "x", "pdf", "edges", "heights")
    caption = "The curve is the closed form's density."
    alt = f"The density of {data['label']} as a curve"
    axes.plot(x, pdf, color=EXACT, label="closed form")
    if heights.size and np.isfinite(edges).all():
        axes.stairs(heights, edges, fill=True, color=SAMPLED, alpha=0.55, lw=0, label="MCMC")
        caption += " Where the two agree, the histogram of the draws follows it, tails included."
        alt += ", over a histogram of the draws"
    axes.set(xlabel=marks.label(data["label"]), ylabel="density", ylim=(0, None))
    return Words(caption, f"{alt}.")


_KINDS = {
    "band": _band,
    "ellipses": _ellipses,
    "density": _density,
    "scatter": _scatter,
    "covariance": error_figures.covariance,
    "ecdf": error_figures.ecdf,
    "convergence": error_figures.convergence,
}


def _axes(height: float) -> Axes:
    axes = Figure(figsize=(_WIDTH, height), layout="constrained").add_subplot()
    axes.locator_params(nbins=6)
    return axes


def _finite(values: Array) -> Array:
    return values[np.isfinite(values)]


def _lane(name: str) -> str:
    """A long name goes on two lines before any of it is cut."""
    quantity, of, variable = name.partition(" of ")
    if of and len(name) > _LANE:
        return f"{marks.label(quantity, _LANE)}\nof {marks.label(variable, _LANE - 3)}"
    return marks.label(name, _LANE)
