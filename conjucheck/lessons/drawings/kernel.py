"""Lesson 7."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from conjucheck.arrays import Array
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame, Function
from conjucheck.render.svg import EXACT, MUTED


def votes(x: Array, kernel: Function, bumps: Function, powers: Function) -> Iterator[Frame[Axes]]:
    for at in np.arange(-4, 5) / 5:
        panels, sums = [], []
        for name, phi in (("Gaussian bumps", bumps), ("powers up to 9", powers)):
            (k,) = kernel(phi, [at])
            axes = canvas.panel(
                f"With {name}, the largest vote is that of the target at {x[k.argmax()]:.2f}.",
                xlabel="input of the target",
                ylabel="vote in the prediction",
                ylim=(-0.16, 0.26),
            )
            axes.axhline(0, color=MUTED, linewidth=0.6)
            axes.vlines(x, 0, k, color=EXACT, linewidth=1)
            axes.plot(x, k, "o", color=EXACT, markersize=3, label=name)
            canvas.dashed(axes, [at, at], axes.get_ylim(), None)
            panels.append(axes)
            sums.append(f"{k.sum():.3f}")
        note = f"the votes add up to {' and '.join(sums)}"
        yield Frame(panels, f"Predicting at {at:.1f}", note, first=at == 0)
