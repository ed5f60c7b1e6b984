"""Lesson 5."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes

from analytic import Gaussian, basis
from conjucheck.arrays import Array
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame
from conjucheck.render import wording
from conjucheck.render.svg import REJECTED


def steps(
    x: Array, t: Array, beliefs: Sequence[Gaussian], truth: Array, beta: float
) -> Iterator[Frame[Axes]]:
    ends, reach = np.array([-1.0, 1.0]), 1.6
    for N, belief in enumerate(beliefs):
        plane = canvas.weights_panel("The belief about intercept and slope.", (0, 0), reach)
        lines = canvas.curve_panel("Eight lines drawn from the belief, and the data.", ends, 1.6)
        canvas.ellipses(plane, belief, "belief")
        canvas.star(plane, truth)
        # The same random numbers in every frame, so that each line moves and does not jump.
        canvas.sheaf(lines, ends, belief.sample(8, seed=0) @ basis.linear(ends).T, "drawn lines")
        if N:
            canvas.ellipses(plane, beliefs[N - 1], "one point ago", past=True)
            slopes = reach * ends
            low, high = t[N - 1] - slopes * x[N - 1] + ends[:, None] * beta**-0.5
            plane.fill_betweenx(
                slopes, low, high, color=REJECTED, alpha=0.2, lw=0, label="newest point", zorder=0
            )
            canvas.data(lines, x[: N - 1], t[: N - 1])
            lines.plot(x[N - 1], t[N - 1], "D", color=REJECTED, label="newest", zorder=4)
        (intercept, slope), sd = belief.mean, belief.sd
        note = f"intercept {intercept:z.2f} ± {sd[0]:.2f}, slope {slope:z.2f} ± {sd[1]:.2f}"
        label = f"After {wording.counted(N, 'point')}" if N else "The prior"
        yield Frame((plane, lines), label, note, first=N == 1)
