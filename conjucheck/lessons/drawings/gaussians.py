"""Lesson 4."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes

from analytic import Gaussian
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame, Function
from conjucheck.render.svg import EXACT, REJECTED


def beacon(
    prior: Gaussian, y: Sequence[float], given: Function, expected: Function
) -> Iterator[Frame[Axes]]:
    (reading,), readings = y, np.linspace(-5, 5, 151)
    for sd in (3, 2, 1, 0.5, 0.25, 0.1):
        plane = canvas.panel(
            "Ellipses of the prior and the posterior, and the strip of the reading.",
            xlabel="east",
            ylabel="north",
            xlim=(-3, 3),
            ylim=(-2.6, 2.6),
        )
        canvas.ellipses(plane, prior, "prior", past=True)
        plane.axvspan(reading - sd, reading + sd, color=REJECTED, alpha=0.16, lw=0, label="reading")
        canvas.ellipses(plane, belief := given(sd), "posterior")

        before = canvas.panel(
            "The density of the reading before it is made, and the one that came.",
            xlabel="reading y",
            ylabel="density",
            ylim=(0, 0.42),
        )
        density = np.exp(expected(sd).logpdf(readings[:, None]))
        before.plot(readings, density, color=EXACT, label="p(y), expected")
        before.axvline(reading, color=REJECTED, label="observed")

        note = f"posterior mean: {belief.mean[0]:.2f} east, {belief.mean[1]:.2f} north"
        yield Frame((plane, before), f"Noise sd {sd:g}", note, first=sd == 0.5)
