"""Panels, the marks that the lessons share, and the frames that a control steps through."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import stats

from analytic import Gaussian, Predictive
from conjucheck.arrays import Array
from conjucheck.render import svg
from conjucheck.render.svg import EXACT, INK, MUTED, RULE, SAMPLED

type Function = Callable[..., Any]

_SIZE = (3.7, 3.05)  # inches: the text stays readable with one panel across a phone
# Fixed, so that nothing jumps between frames.
_BOX = (0.175, 0.14, 0.79, 0.72)
_MASSES = (0.5, 0.9)
_SHOWN = 400  # draws in a cloud


@dataclass(frozen=True)
class Frame[Panel]:
    """One position of a figure's control. A still figure has one frame, with no label."""

    panels: Sequence[Panel]
    label: str = ""
    note: str = ""
    first: bool = False  # shown on opening, in print and without scripts


def panel(alt: str, **settings: Any) -> Axes:
    axes = Figure(figsize=_SIZE).add_axes(_BOX, label=alt)
    axes.locator_params(nbins=5)
    axes.set(**settings)
    return axes


def curve_panel(alt: str, x: Array, height: float) -> Axes:
    margin = 0.03 * np.ptp(x)
    xlim = (x.min() - margin, x.max() + margin)
    return panel(alt, xlabel="input", ylabel="target", xlim=xlim, ylim=(-height, height))


def weights_panel(alt: str, centre: ArrayLike, reach: float) -> Axes:
    xlim, ylim = np.add.outer(centre, [-reach, reach])
    return panel(alt, xlabel="intercept", ylabel="slope", xlim=xlim, ylim=ylim)


def logarithmic(axis: Axis, ticks: Sequence[float]) -> None:
    """With plain numbers for labels, as the figures' style typesets no powers."""
    axis.axes.set(**{f"{'x' if axis is axis.axes.xaxis else 'y'}scale": "log"})
    axis.set_ticks(ticks, [f"{tick:,g}" for tick in ticks])
    axis.set_ticks([], minor=True)


def signed(text: str) -> str:
    """With true minus signs."""
    return re.sub(r"-(?=\d)", "−", text)


def exported(frame: Frame[Axes], *, prefix: str) -> Frame[str]:
    panels = []
    for index, axes in enumerate(frame.panels):
        figure = axes.get_figure(root=True)
        assert figure is not None
        if labels := axes.get_legend_handles_labels()[1]:
            columns = 3 if len(labels) != 4 and len("".join(labels)) < 36 else 2
            figure.legend(
                loc="lower center", bbox_to_anchor=(0.55, 0.85), ncols=columns, labelspacing=0.2
            )
        alt = ". ".join(filter(None, (frame.label, str(axes.get_label()))))
        panels.append(svg.inline(figure, prefix=f"{prefix}-{index}", alt=alt))
    return Frame(panels, signed(frame.label), signed(frame.note), frame.first)


def data(axes: Axes, x: ArrayLike, t: ArrayLike, label: str | None = "data") -> None:
    axes.plot(x, t, "o", color=INK, markersize=4, mfc="none", mew=0.9, label=label, zorder=3)


def dashed(axes: Axes, x: ArrayLike, y: ArrayLike, label: str | None = "truth") -> None:
    axes.plot(x, y, "--", color=MUTED, linewidth=1.2, label=label)


def star(axes: Axes, w: Array, label: str = "truth") -> None:
    axes.plot(*w, "+", color=INK, markersize=9, mew=1.5, label=label, zorder=4)


def cursor(axes: Axes, x: float) -> None:
    """Where the control stands."""
    axes.axvline(x, color=RULE, linewidth=5, zorder=0)


def sheaf(axes: Axes, x: Array, curves: Array, label: str, colour: str = EXACT) -> None:
    """Thin lines, one for each row."""
    axes.plot(x, curves.T, color=colour, linewidth=0.8, alpha=0.6)[0].set_label(label)


def band(axes: Axes, x: Array, predictive: Predictive) -> None:
    lower, upper = predictive.interval(0.9)
    axes.plot(x, predictive.mean, color=EXACT, label="mean")
    axes.fill_between(x, lower, upper, color=EXACT, alpha=0.2, linewidth=0, label="90% band")


def ellipses(axes: Axes, belief: Gaussian, label: str, *, past: bool = False) -> None:
    """Contours of a belief in two dimensions. A `past` one is dashed."""
    angle = np.linspace(0, 2 * np.pi, 73)
    circle = np.column_stack([np.cos(angle), np.sin(angle)])
    for index, mass in enumerate(_MASSES):
        x, y = belief.unwhiten(stats.chi.ppf(mass, 2) * circle).T
        if past:
            dashed(axes, x, y, None if index else label)
        else:
            axes.fill(x, y, color=EXACT, alpha=0.16, linewidth=0)
            axes.plot(x, y, color=EXACT, linewidth=1.3, label=None if index else label, zorder=3)


def thinned(draws: Array, most: int) -> Array:
    """Rows spread evenly over draws of shape (chain, draw, M)."""
    flat = draws.reshape(-1, draws.shape[-1])
    return flat[:: max(len(flat) // most, 1)][:most]


def cloud(axes: Axes, draws: Array, label: str) -> None:
    x, y = thinned(draws, _SHOWN).T
    axes.plot(x, y, "o", color=SAMPLED, markersize=2.6, mew=0, alpha=0.7, label=label)
