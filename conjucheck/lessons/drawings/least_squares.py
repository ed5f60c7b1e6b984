"""Lesson 2."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from analytic import least_squares
from conjucheck.arrays import Array
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame
from conjucheck.render.svg import EXACT, MUTED, REJECTED


def bowl(x: Array, t: Array, Phi: Array, w_ML: Array) -> Iterator[Frame[Axes]]:
    across, up = np.add.outer(w_ML, np.linspace(-1, 1, 41))
    costs = np.array([[least_squares.cost(Phi, t, [a, b]) for a in across] for b in up])
    for step in range(-4, 5):
        w = w_ML + np.array([0, 0.2 * step])
        line = canvas.curve_panel("A line, with its vertical distance to each point.", x, 1.7)
        canvas.data(line, x, t)
        line.plot(x, Phi @ w, color=EXACT, label="line")
        line.vlines(x, t, Phi @ w, color=REJECTED, linewidth=1.2, label="residuals")

        plane = canvas.weights_panel("Contours of the cost, and this line's place.", w_ML, 1)
        levels = costs.min() + 0.1 * np.arange(1, 9) ** 2
        plane.contour(across, up, costs, levels, colors=MUTED, linewidths=0.6)
        plane.plot(*w, "o", color=EXACT, markersize=7, label="this line")
        canvas.star(plane, w_ML, "least cost")

        note = f"cost {least_squares.cost(Phi, t, w):.2f}{'' if step else ', the least there is'}"
        yield Frame((line, plane), f"Slope {w[1]:z.2f}", note, first=step == -3)
