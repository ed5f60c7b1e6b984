"""The figures of a report, each with a caption that says what to see."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from conjucheck.render import numbers, svg, wording
from conjucheck.render.svg import EXACT, INK, MUTED, REJECTED, RULE, SAMPLED
from conjucheck.results import Finding, Plot, Result

type Array = NDArray[np.float64]

# Inches. Narrow, so that the text can be read where a phone shows one figure across.
_WIDTH, _HEIGHT = 4.3, 3.2
_LANE = 22  # characters in a line of a label on the vertical axis


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    svg: str  # with its alternative text


@dataclass(frozen=True)
class _Words:
    caption: str
    alt: str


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
            done.append(_picture("The errors", axes, _errors(axes, scored, lanes, limit), serials))
    return done


def plotted(plots: Sequence[Plot], serials: Iterator[int]) -> list[Picture]:
    done = []
    with svg.style():
        for plot in plots:
            axes = _axes(_HEIGHT)
            done.append(_picture(plot.title, axes, _KINDS[plot.kind](axes, plot.data), serials))
    return done


def _picture(title: str, axes: Axes, words: _Words, serials: Iterator[int]) -> Picture:
    figure = axes.get_figure(root=True)
    assert figure is not None
    if axes.get_legend_handles_labels()[0]:
        figure.legend(loc="outside upper center", ncols=3)
    alt = wording.printable(f"{title}. {words.alt}")
    return Picture(title, words.caption, svg.inline(figure, prefix=f"f{next(serials)}", alt=alt))


def _band(axes: Axes, data: Mapping[str, Any]) -> _Words:
    x, mean, lower, upper = _arrays(data, "x", "mean", "lower", "upper")
    x_mcmc, *sampled = _arrays(data, "x_mcmc", "mean_mcmc", "lower_mcmc", "upper_mcmc")
    x_data, t_data = _arrays(data, "x_data", "t_data")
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
    across, up = map(_label, data.get("labels", ("input", "target")))
    axes.set(xlabel=across, ylabel=up)
    return _Words(caption, f"{alt}.")


def _scatter(axes: Axes, data: Mapping[str, Any]) -> _Words:
    x, y = _arrays(data, "x", "y")
    across, up = map(_label, data["labels"])
    _points(axes, x, y)
    ends = np.array([x.min(), x.max()])
    axes.plot(ends, data["slope"] * ends, color=EXACT)
    axes.set(xlabel=across, ylabel=up)
    return _Words(data["caption"], f"{up} against {across}, {wording.counted(x.size, 'point')}.")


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


def _ellipses(axes: Axes, data: Mapping[str, Any]) -> _Words:
    x, y = _arrays(data, "x", "y")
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
    axes.set(xlabel=_label(first), ylabel=_label(second))
    return _Words(caption, f"{alt}.")


def _density(axes: Axes, data: Mapping[str, Any]) -> _Words:
    x, pdf, edges, heights = _arrays(data, "x", "pdf", "edges", "heights")
    caption = "The curve is the closed form's density."
    alt = f"The density of {data['label']} as a curve"
    axes.plot(x, pdf, color=EXACT, label="closed form")
    if heights.size and np.isfinite(edges).all():
        axes.stairs(heights, edges, fill=True, color=SAMPLED, alpha=0.55, lw=0, label="MCMC")
        caption += " Where the two agree, the histogram of the draws follows it, tails included."
        alt += ", over a histogram of the draws"
    axes.set(xlabel=_label(data["label"]), ylabel="density", ylim=(0, None))
    return _Words(caption, f"{alt}.")


def _errors(
    axes: Axes, findings: Sequence[Finding], lanes: list[str], limit: float | None
) -> _Words:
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
    return _Words(caption, alt)


_KINDS = {"band": _band, "ellipses": _ellipses, "density": _density, "scatter": _scatter}


def _axes(height: float) -> Axes:
    axes = Figure(figsize=(_WIDTH, height), layout="constrained").add_subplot()
    axes.locator_params(nbins=6)
    return axes


def _arrays(data: Mapping[str, Any], *keys: str) -> list[Array]:
    """`None` becomes NaN, which is not drawn. A run without draws may leave their keys out."""
    return [np.array(data.get(key, ()), dtype=float) for key in keys]


def _finite(values: Array) -> Array:
    return values[np.isfinite(values)]


def _lane(name: str) -> str:
    """A long name goes on two lines before any of it is cut."""
    quantity, of, variable = name.partition(" of ")
    if of and len(name) > _LANE:
        return f"{_label(quantity, _LANE)}\nof {_label(variable, _LANE - 3)}"
    return _label(name, _LANE)


def _label(text: str, longest: int = 36) -> str:
    """One line that leaves room for the plot. A name's end often holds its index, so it stays."""
    line = " ".join(wording.printable(text).split())
    return line if len(line) <= longest else f"{line[: longest - 7]}…{line[-6:]}"
