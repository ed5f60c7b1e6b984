"""Lesson 11."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from analytic import Gaussian
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame, Function
from conjucheck.render.svg import EXACT, REJECTED, RULE, SAMPLED

_LENGTHS = np.geomspace(10, 10_000, 19).round().astype(int)  # of each chain


def longer(estimate: Function, right: Gaussian, wrong: Gaussian) -> Iterator[Frame[Axes]]:
    means, errors = np.array([estimate(length) for length in _LENGTHS]).T
    claims = (("right", right.mean[1], EXACT, "-"), ("wrong", wrong.mean[1], REJECTED, "--"))
    z = {name: (means - slope) / errors for name, slope, *_ in claims}
    reach = 0.45 * right.sd[1]
    for last in range(3, len(_LENGTHS), 3):
        seen = slice(last + 1)
        lengths, mean, error = _LENGTHS[seen], means[seen], errors[seen]
        running = _against_draws("The estimate of the slope, beside both formulas.", "slope")
        running.set_ylim(right.mean[1] - reach, right.mean[1] + reach)
        running.fill_between(lengths, mean - 2 * error, mean + 2 * error, fc=SAMPLED, alpha=0.25)
        running.plot(lengths, mean, "o-", color=SAMPLED, markersize=3, label="MCMC")

        gaps = _against_draws("The gap to each formula, in MCSEs.", "z: the gap in MCSEs")
        gaps.set_ylim(-5, 1.1 * z["wrong"].max())
        gaps.axhspan(-2, 2, color=RULE, alpha=0.7, linewidth=0, label="±2")
        for name, slope, colour, dashes in claims:
            running.axhline(slope, color=colour, linestyle=dashes, label=name)
            gaps.plot(lengths, z[name][seen], dashes, color=colour, label=name)

        note = f"z is {z['right'][last]:z.1f} (right formula) and {z['wrong'][last]:z.1f} (wrong)"
        label = f"{_LENGTHS[last]:,} draws in each chain"
        yield Frame((running, gaps), label, note, first=last == len(_LENGTHS) - 1)


def _against_draws(alt: str, ylabel: str) -> Axes:
    axes = canvas.panel(alt, xlabel="draws in each chain", ylabel=ylabel)
    canvas.logarithmic(axes.xaxis, _LENGTHS[::6].tolist())
    axes.set_xlim(_LENGTHS[0], 1.4 * _LENGTHS[-1])
    return axes
