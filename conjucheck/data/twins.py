"""A regression on a user's data, as a case for the judge."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import analytic
from analytic import Gaussian, NormalGamma
from conjucheck.arrays import Array
from conjucheck.case import Case, Curve
from conjucheck.data.regression import Regression
from conjucheck.errors import InputError
from conjucheck.families.regression import twins as known_noise
from conjucheck.families.unknown_noise import twins as unknown_noise

MOST_TERMS = 500
MOST_VALUES = 100_000_000  # rows times terms; the full model is held in memory
REDUCED_FROM = 500  # rows
_PREDICTIONS = 9
_CURVE = 121


def case(problem: Regression) -> Case:
    _require_sampleable(problem)
    from pymc_models import raw_data

    Phi, t = problem.arrays()
    N, M = Phi.shape
    grid = problem.grid(_PREDICTIONS)
    Phi_new = grid[2] if grid else Phi[np.unique(np.linspace(0, N - 1, _PREDICTIONS).astype(int))]
    prior: Any = problem.prior
    if (beta := problem.noise_precision) is None:
        made = unknown_noise.case(Phi, t, Phi_new, prior)
        twin = partial(unknown_noise.twin, Phi_new=Phi_new, prior=prior)
    else:
        prior = prior if isinstance(prior, Gaussian) else None
        made = known_noise.case(Phi, t, Phi_new, prior, beta)
        twin = partial(known_noise.twin, Phi_new=Phi_new, prior=prior, beta=beta)
    rows = raw_data.triangle(Phi, t)
    if max(REDUCED_FROM, 2 * M) < N:
        made = replace(made, model=twin(rows[:, :-1], rows[:, -1]), full_model=made.model)
        raw_data.add_exact_rows(made.model, N - len(rows))
    weights = prior.weights if isinstance(prior, NormalGamma) else prior
    proper = isinstance(weights, Gaussian)
    raw_data.rotate(
        made.model, rows, weights.precision_factor / np.sqrt(beta or 1) if proper else None
    )
    return replace(
        made,
        description=problem.description,
        coordinates={"w": tuple(problem.terms)},
        curve=_curve(problem, grid[1], t) if grid else None,
    )


def _require_sampleable(problem: Regression) -> None:
    M = len(problem.terms)
    if M > MOST_TERMS or problem.rows * M > MOST_VALUES:
        raise InputError(
            f"The design has {problem.rows:,} rows and {M:,} terms. compare takes up to "
            f"{MOST_TERMS} terms and {MOST_VALUES:,} values; fit takes more."
        )
    if problem.exact_fit and problem.noise_precision is None:
        raise InputError(
            "The fit is exact to rounding, so the noise has no proper posterior to sample. fit "
            "gives the coefficients; or give a noise precision."
        )


def _curve(problem: Regression, x_new: Array, t: Array) -> Curve:
    grid = problem.grid(_CURVE)
    assert grid is not None
    (name, x, Phi, x_data), posterior = grid, problem.posterior
    return Curve(
        variable="t_new",
        x_new=x_new,
        x=x,
        predictive=analytic.unknown_noise.predictive(Phi, posterior)
        if isinstance(posterior, NormalGamma)
        else analytic.regression.predictive(
            Phi, posterior, noise_precision=problem.noise_precision or 0.0
        ),
        x_data=x_data,
        t_data=t,
        axes=(name, problem.target),
    )
