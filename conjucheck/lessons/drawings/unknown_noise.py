"""Lesson 9."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from analytic import NormalGamma, basis, unknown_noise
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame, Function
from conjucheck.render import wording
from conjucheck.render.svg import EXACT, INK


def tails(after: Function, prior: NormalGamma, noise_sd: float) -> Iterator[Frame[Axes]]:
    tau, t = np.linspace(0.01, 40, 160), np.linspace(-3.3, 2.7, 200)
    for N in (2, 3, 5, 10, 20, 40, 60):
        belief = after(N)
        noise = canvas.panel(
            f"The density of the noise precision, with mean {belief.noise_precision.mean:.1f}.",
            xlabel="noise precision τ",
            ylabel="density",
            xlim=(0, 40),
            ylim=(0, 0.3),
        )
        canvas.dashed(noise, tau, prior.noise_precision.to_scipy().pdf(tau), "prior")
        noise.plot(tau, belief.noise_precision.to_scipy().pdf(tau), c=EXACT, label="posterior")
        noise.axvline(noise_sd**-2, color=INK, linestyle=":", linewidth=1.2, label="truth")

        new = unknown_noise.predictive(basis.linear([0.0]), belief)
        target = canvas.panel(
            "The Student-t predictive lies above the Gaussian in both tails.",
            xlabel="new target",
            ylabel="density",
        )
        canvas.logarithmic(target.yaxis, (0.001, 0.01, 0.1, 1))
        target.plot(t, new.to_scipy().pdf(t), color=EXACT, label="Student-t")
        canvas.dashed(
            target, t, np.maximum(stats.norm.pdf(t, new.mean, new.scale), 1e-9), "Gaussian"
        )
        target.set_ylim(2e-4, 3)

        ratio = np.ptp(new.interval(0.99)) / np.ptp(stats.norm.interval(0.99, scale=new.scale))
        note = f"{2 * belief.shape:g} degrees of freedom; 99% interval {ratio - 1:.0%} wider"
        yield Frame((noise, target), wording.counted(N, "point"), note, first=N == 5)
