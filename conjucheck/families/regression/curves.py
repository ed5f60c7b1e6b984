"""Examples with one input, whose predictions can be drawn as a curve."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from analytic import basis
from conjucheck.arrays import Array
from conjucheck.case import Case, Curve

type Basis = Callable[[Array], Array]

BUMPS = partial(basis.gaussian, centres=np.linspace(0, 1, 9), width=0.1)


def sine(x: Array) -> Array:
    return np.sin(2 * np.pi * x)


def case(
    description: str,
    fit: Callable[[Array, Array, Array], Case],
    truth: Basis,
    *,
    N: int,
    span: tuple[float, float],
    beta: float | Basis,
) -> Case:
    """Noisy points on a curve, with predictions that reach a tenth beyond them on each side.

    `fit` takes the inputs, the targets and the new inputs.
    """
    rng = np.random.default_rng(N)
    x = np.sort(rng.uniform(*span, N))
    t = truth(x) + rng.normal(0, (beta(x) if callable(beta) else beta) ** -0.5, N)
    margin = (span[1] - span[0]) / 10
    x_new, grid = (np.linspace(span[0] - margin, span[1] + margin, n) for n in (13, 121))
    fine = fit(x, t, grid).predictive["t_new"]
    curve = Curve(variable="t_new", x_new=x_new, x=grid, predictive=fine, x_data=x, t_data=t)
    return replace(fit(x, t, x_new), description=description, curve=curve)
