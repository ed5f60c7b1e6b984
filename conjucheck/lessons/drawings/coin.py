"""Lesson 1."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from analytic import Beta
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame, Function
from conjucheck.render import wording
from conjucheck.render.svg import EXACT, INK, MUTED, REJECTED, RULE

_PEOPLE = (
    ("open-minded", Beta(a=1, b=1), EXACT, "-"),
    ("expects fair", Beta(a=15, b=15), INK, ":"),
    ("expects tails", Beta(a=2, b=10), REJECTED, "-."),
)


def flips(after: Function, prior: Beta, truth: float) -> Iterator[Frame[Axes]]:
    theta = np.linspace(0, 1, 201)

    def density(alt: str) -> Axes:
        axes = canvas.panel(alt, xlabel="θ, the chance of heads", ylabel="density")
        axes.set(xlim=(0, 1), ylim=(0, 14))
        axes.axvline(truth, color=RULE, zorder=0)
        axes.text(truth + 0.03, 13.2, "true θ", color=MUTED)
        return axes

    for N in (0, 1, 2, 3, 5, 10, 20, 50, 100, 200):
        belief = after(N)
        one = density(f"The posterior density of θ, with mean {belief.mean:.2f}, and the prior.")
        canvas.dashed(one, theta, prior.to_scipy().pdf(theta), "prior")
        one.plot(theta, height := belief.to_scipy().pdf(theta), color=EXACT, label="posterior")
        one.fill_between(theta, height, color=EXACT, alpha=0.16, linewidth=0)

        means = ", ".join(f"{after(N, start).mean:.2f}" for _, start, *_ in _PEOPLE)
        three = density(f"The posteriors from three priors, with means {means}.")
        for name, start, colour, dashes in _PEOPLE:
            three.plot(theta, after(N, start).to_scipy().pdf(theta), dashes, c=colour, label=name)

        heads = round(belief.a - prior.a)
        note = f"{wording.counted(heads, 'head')}, so Beta({belief.a:g}, {belief.b:g})"
        yield Frame((one, three), wording.counted(N, "flip"), note, first=N == 10)
