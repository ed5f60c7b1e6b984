"""PyMC's own log density and gradient, in the model's coordinates, at many points at once."""

import warnings
from functools import cached_property

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from pymc.logprob.utils import local_check_parameter_to_ninf_switch
from pytensor.graph.rewriting.basic import in2out
from pytensor.graph.rewriting.utils import rewrite_graph
from pytensor.graph.traversal import ancestors

from pymc_models.batches import Batched, batched
from pymc_models.errors import InputError, first_line
from pymc_models.inputs import Array
from pymc_models.target import Points, Target


def log_density(view: pm.Model) -> pt.TensorVariable:
    """The model's graph, in which a bad parameter gives -inf and raises nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            logp = view.logp()
    except Exception as error:
        raise InputError(f"model has no log density: {first_line(error)}") from error
    to_infinity = in2out(local_check_parameter_to_ninf_switch, ignore_newtrees=True)
    return rewrite_graph(logp, include=(), custom_rewrite=to_infinity, clone=False)


class LogDensity:
    """log p(data, theta), without the Jacobian of any transform; -inf outside the support."""

    def __init__(self, target: Target) -> None:
        self.names = target.names
        view = target.view(transformed=False)
        self._values = view.value_vars
        self._logp = log_density(view)
        self._gradients: dict[str, Batched] = {}

    @cached_property
    def epsilon(self) -> float:
        """The rounding unit of the model's arithmetic."""
        single = any(
            getattr(var, "dtype", None) == "float32" and (var.owner or var.ndim)
            for var in ancestors([self._logp])
            if not _exact_in_single(var)
        )
        return float(np.finfo(np.float32 if single else np.float64).eps)

    def __call__(self, points: Points) -> Array:
        return self._at(self._density, points)

    def gradient(self, name: str, points: Points) -> Array:
        """With respect to one variable."""
        if name not in self._gradients:
            value = self._values[self.names.index(name)]
            slope = pytensor.grad(self._logp, value, disconnected_inputs="ignore")
            self._gradients[name] = batched(self._values, [slope])
        return self._at(self._gradients[name], points)

    def _at(self, function: Batched, points: Points) -> Array:
        arrays = [points[name] for name in self.names]
        return function(arrays, len(arrays[0]))[0].astype(float)

    @cached_property
    def _density(self) -> Batched:
        return batched(self._values, [self._logp], rewrite=True)


def _exact_in_single(var: pt.TensorVariable) -> bool:
    """PyTensor stores a literal such as 0.5 as float32, and only when nothing is lost."""
    while var.owner and isinstance(var.owner.op, pt.elemwise.DimShuffle):
        var = var.owner.inputs[0]
    return isinstance(var, pt.TensorConstant) and var.data.size == 1


def pointwise(target: Target, observed: str, points: Points) -> Array:
    """log p(data[n] | theta), for each of `points` and each n."""
    view = target.view(transformed=False)
    terms = view.logp([target.model[observed]], sum=False)
    arrays = [points[name] for name in target.names]
    return batched(view.value_vars, terms)(arrays, len(arrays[0]))[0].astype(float)
