"""Lesson 3."""

from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.axes import Axes

from analytic import basis
from conjucheck.arrays import Array
from conjucheck.lessons import canvas
from conjucheck.lessons.canvas import Frame, Function
from conjucheck.render import wording
from conjucheck.render.svg import EXACT, INK, REJECTED


def bases() -> Iterator[Frame[Axes]]:
    x, centres = np.linspace(0, 1, 101), np.linspace(0, 1, 9)
    for name, note, Phi in (
        ("Powers", "degrees 1 to 9", basis.polynomial(x, degree=9)),
        ("Gaussian bumps", "of width 0.1", basis.gaussian(x, centres=centres, width=0.1)),
        ("Sigmoids", "of width 0.05", basis.sigmoid(x, centres=centres, width=0.05)),
    ):
        axes = canvas.panel("Nine functions of the input.", xlabel="input", ylabel="value")
        canvas.sheaf(axes, x, Phi.T[1:], "the nine functions")
        axes.plot(x, Phi[:, 5], color=EXACT, linewidth=2.2, label="the fifth")
        axes.set_ylim(-0.03, 1.03)
        yield Frame((axes,), name, note, first=name == "Gaussian bumps")


def degrees(
    x: Array, t: Array, fits: Mapping[int, Array], truth: Function, noise_sd: float
) -> Iterator[Frame[Axes]]:
    grid = np.linspace(0, 1, 150)

    def fit(at: Array, degree: int) -> Array:
        return basis.polynomial(at, degree=degree) @ fits[degree]

    fitted = [np.sqrt(np.mean((fit(x, d) - t) ** 2)) for d in fits]
    fresh = [np.sqrt(np.mean((fit(grid, d) - truth(grid)) ** 2) + noise_sd**2) for d in fits]
    for degree in fits:
        curve = canvas.curve_panel("The fitted polynomial, the data and the truth.", x, 2)
        canvas.data(curve, x, t)
        canvas.dashed(curve, grid, truth(grid))
        curve.plot(grid, fit(grid, degree), color=EXACT, label="fit")

        errors = canvas.panel(
            "The error on fitted and on fresh points, against the degree.",
            xlabel="degree",
            ylabel="root mean square error",
            xticks=list(fits)[::2],
            ylim=(-0.03, 1.2),
        )
        errors.plot(fitted, "o-", color=EXACT, markersize=4, label="fitted points")
        errors.plot(fresh, "s-", color=REJECTED, markersize=4, label="fresh points")
        canvas.dashed(errors, [0, max(fits)], [noise_sd] * 2, "noise")
        canvas.cursor(errors, degree)

        weights = wording.counted(degree + 1, "weight")
        note = f"{weights}; error {fitted[degree]:.2f} fitted, {fresh[degree]:.2f} fresh"
        yield Frame((curve, errors), f"Degree {degree}", note, first=degree == max(fits))


def tradeoff(
    grid: Array,
    truth: Function,
    curves: Mapping[float, Array],
    bias2: Mapping[float, float],
    variance: Mapping[float, float],
) -> Iterator[Frame[Axes]]:
    penalties, biases, spreads = list(curves), list(bias2.values()), list(variance.values())
    for penalty, fits in curves.items():
        many = canvas.curve_panel("Twenty fits, the average fit and the truth.", grid, 2)
        canvas.sheaf(many, grid, fits[:20], "fits")
        many.plot(grid, fits.mean(axis=0), color=INK, label="average")
        canvas.dashed(many, grid, truth(grid))

        parts = canvas.panel(
            "Squared bias rises with the penalty, and variance falls.",
            xlabel="penalty λ",
            ylabel="mean squared miss",
            ylim=(0, 0.12),
        )
        canvas.logarithmic(parts.xaxis, penalties[::2])
        parts.plot(penalties, biases, "s-", color=REJECTED, markersize=4, label="bias²")
        parts.plot(penalties, spreads, "o-", color=EXACT, markersize=4, label="variance")
        parts.plot(penalties, np.add(biases, spreads), color=INK, label="sum")
        canvas.cursor(parts, penalty)

        note = f"bias² {bias2[penalty]:.3f}, variance {variance[penalty]:.3f}"
        yield Frame((many, parts), f"λ = {penalty:g}", note)
