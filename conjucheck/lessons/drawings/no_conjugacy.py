"""Lesson 10."""

from collections.abc import Iterator, Mapping
from typing import Any

from matplotlib.axes import Axes

from conjucheck.arrays import Array
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame
from conjucheck.render.svg import EXACT, SAMPLED


def outlier(x: Array, Phi: Array, truth: Array, runs: Mapping[int, Any]) -> Iterator[Frame[Axes]]:
    for drop, (t, closed, _, draws) in runs.items():
        lines = canvas.curve_panel("The data, and the lines of both models.", x, 1)
        lines.set_ylim(-4.4, 1.2)
        lines.plot(x, Phi @ closed.mean, color=EXACT, lw=2, label="Gaussian", zorder=3)
        canvas.sheaf(lines, x, canvas.thinned(draws["w"], 15) @ Phi.T, "Student-t draws", SAMPLED)
        canvas.data(lines, x, t)

        plane = canvas.weights_panel(
            "The closed form's ellipses, and the draws.", (-0.45, 0.2), 0.9
        )
        canvas.ellipses(plane, closed, "Gaussian")
        canvas.cloud(plane, draws["w"], "Student-t draws")
        canvas.star(plane, truth)

        slopes = closed.mean[1], draws["w"][..., 1].mean()
        note = "slope {:z.2f} with Gaussian noise, {:z.2f} with Student-t".format(*slopes)
        label = f"Last point lowered by {drop}" if drop else "No outlier"
        yield Frame((lines, plane), label, note, first=drop == 3)
