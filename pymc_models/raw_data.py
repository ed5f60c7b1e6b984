"""Make a regression twin fit for raw data: any scale of column, and any number of rows.

Neither step changes the posterior, and neither sees a closed form.
"""

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pymc.logprob.transforms import Transform
from pytensor.tensor import TensorVariable
from scipy import linalg

from pymc_models.inputs import Array

_BLOCK = 20_000  # rows


def triangle(Phi: Array, t: Array) -> Array:
    """The R of [Phi, t] = Q R. Its M + 1 rows give every w the sum of squares that all N give."""
    parts = [
        np.linalg.qr(np.column_stack([Phi[n : n + _BLOCK], t[n : n + _BLOCK]]), mode="r")
        for n in range(0, len(t), _BLOCK)
    ]
    return np.asarray(np.linalg.qr(np.vstack(parts), mode="r"), dtype=float)


def add_exact_rows(model: pm.Model, count: int) -> None:
    """Let the likelihood hold `count` more rows of zeros, as the triangle's dropped rows are."""
    precision = model["tau" if "tau" in model.named_vars else "beta"]
    with model:
        rows = pm.Data("zero_rows", float(count))
        pm.Potential("zero_likelihood", rows * pm.logp(pm.Normal.dist(0.0, tau=precision), 0.0))


class _Rotation(Transform):  # type: ignore[misc]
    """w = matrix @ u. Its Jacobian is constant, so the sampler can do without it."""

    name = "rotated"
    ndim_supp = 1
    decorrelates = True

    def __init__(self, factor: Array) -> None:
        self.factor = pt.constant(factor)
        self.inverse = pt.constant(linalg.solve_triangular(factor, np.eye(len(factor))))

    def forward(self, value: TensorVariable, *inputs: TensorVariable) -> TensorVariable:
        return self.factor @ value

    def backward(self, value: TensorVariable, *inputs: TensorVariable) -> TensorVariable:
        return self.inverse @ value

    def log_jac_det(self, value: TensorVariable, *inputs: TensorVariable) -> TensorVariable:
        return (0 * value).sum()


def rotate(model: pm.Model, rows: Array, prior_rows: Array | None) -> None:
    """Have the sampler move w along directions in which the design is orthonormal.

    `rows` is the `triangle`, and `prior_rows` a root of the prior's precision over the noise's,
    without which a strong prior would be badly scaled in its turn.
    """
    design, size = rows[:, :-1], float(np.linalg.norm(rows[:, -1])) or 1.0
    if "beta" in model.named_vars:
        size = max(size, float(model["beta"].get_value()) ** -0.5)
    else:
        model.set_initval(model["tau"], np.array(size**-2))
    stacked = design if prior_rows is None else np.vstack([design, prior_rows])
    # In these units the weights are of order 1, as the sampler's starting points are.
    rotation, w = _Rotation(np.linalg.qr(stacked, mode="r") / size), model["w"]
    del model.values_to_rvs[model.rvs_to_values[w]]
    model.create_value_var(w, default_transform=None, transform=rotation)
