"""Lesson 6."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from conjucheck.arrays import Array
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame, Function
from conjucheck.render import wording


def band(
    x: Array, t: Array, truth: Function, bumps: Function, after: Function, predict: Function
) -> Iterator[Frame[Axes]]:
    grid = np.linspace(0, 1, 100)
    for N in (0, 1, 2, 3, 4, 6, 10, 15, 25, 50):
        shaded = canvas.curve_panel("The predictive mean and its 90% band.", grid, 2.4)
        canvas.band(shaded, grid, predictive := predict(grid, N))
        drawn = canvas.curve_panel("Eight curves drawn from the posterior.", grid, 2.4)
        canvas.sheaf(drawn, grid, after(N).sample(8, seed=0) @ bumps(grid).T, "drawn curves")
        for axes in (shaded, drawn):
            canvas.dashed(axes, grid, truth(grid))
            canvas.data(axes, x[:N], t[:N])
        note = f"predictive sd from {predictive.sd.min():.2f} to {predictive.sd.max():.2f}"
        yield Frame((shaded, drawn), wording.counted(N, "point"), note, first=N == 4)


def beyond(x: Array, t: Array, truth: Function, predict: Function) -> Iterator[Frame[Axes]]:
    grid = np.linspace(-1, 2, 240)
    axes = canvas.curve_panel("Outside the data the band is flat, and misses the truth.", grid, 2.4)
    canvas.band(axes, grid, predict(grid, 25))
    canvas.dashed(axes, grid, truth(grid))
    canvas.data(axes, x[:25], t[:25])
    yield Frame((axes,))
