"""Lesson 8."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from analytic import Gaussian, basis, evidence, regression
from conjucheck.arrays import Array
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame, Function
from conjucheck.render.svg import EXACT, REJECTED

_LINEAR = 20  # nats either side of zero; beyond them the scale is compressed


def degrees(
    x: Array, t: Array, truth: Function, scores: Function, beta: float
) -> Iterator[Frame[Axes]]:
    results = [scores(degree) for degree in range(10)]
    for degree, (posterior, log_evidence, left_out) in enumerate(results):
        chart = _scores("degree", range(10), results, degree)
        chart.set_xticks(range(10))
        note = f"log evidence {log_evidence:.1f}, leave-one-out {left_out:.1f}"
        panels = _fit(x, t, truth, posterior, beta), chart
        yield Frame(panels, f"Degree {degree}", note, first=degree == 3)


def precisions(
    x: Array, t: Array, Phi: Array, truth: Function, scores: Function, beta: float
) -> Iterator[Frame[Axes]]:
    M, alphas = Phi.shape[1], [10.0**power for power in range(-5, 4)]
    results = [scores(M - 1, alpha) for alpha in alphas]
    for alpha, (posterior, *_) in zip(alphas, results, strict=True):
        chart = _scores("prior precision α", alphas, results, alpha)
        canvas.logarithmic(chart.xaxis, alphas[1::2])
        prior = Gaussian.isotropic(size=M, precision=alpha)
        gamma = evidence.effective_parameters(Phi, prior=prior, noise_precision=beta)
        label = f"α = {np.format_float_positional(alpha, trim='-')}"
        panels = _fit(x, t, truth, posterior, beta), chart
        yield Frame(panels, label, f"γ = {gamma:.1f} effective parameters", first=alpha == 1)


def _fit(x: Array, t: Array, truth: Function, posterior: Gaussian, beta: float) -> Axes:
    grid = np.linspace(-1, 1, 100)
    Phi = basis.polynomial(grid, degree=posterior.size - 1)
    axes = canvas.curve_panel("The predictive band, the data and the truth.", grid, 1.8)
    canvas.band(axes, grid, regression.predictive(Phi, posterior, noise_precision=beta))
    canvas.dashed(axes, grid, truth(grid))
    canvas.data(axes, x, t)
    return axes


def _scores(name: str, values: Sequence[float], results: Sequence[Any], at: float) -> Axes:
    _, evidences, left_out = zip(*results, strict=True)
    best = values[int(np.argmax(evidences))]
    axes = canvas.panel(
        f"Both scores against the {name}. The evidence is highest at {best:g}.",
        xlabel=name,
        ylabel="log probability",
    )
    axes.set_yscale("symlog", linthresh=_LINEAR, linscale=1.5)
    ticks = (-100, -40, -20, -10, 0, 10)
    axes.set_yticks(ticks, [canvas.signed(str(tick)) for tick in ticks])
    axes.plot(values, evidences, "o-", color=EXACT, markersize=4, label="evidence")
    axes.plot(values, left_out, "s-", color=REJECTED, markersize=4, label="leave-one-out")
    axes.set_ylim(1.2 * min(evidences + left_out), max(10, 2 + max(left_out)))
    canvas.cursor(axes, at)
    return axes
