"""A model's log density split in two: code, which is compiled, and data, which is handed to it.

Whatever does not depend on the unknowns is worked out once, outside the sampler. So models that
differ only in their arrays have the same code, and the same fingerprint.
"""

import hashlib
import io
import pickle
from collections.abc import Sequence
from itertools import accumulate, count, pairwise
from math import prod
from types import BuiltinFunctionType, FunctionType
from typing import Any

import numpy as np
import pytensor
import pytensor.tensor as pt
from pytensor.compile import SharedVariable
from pytensor.compile.builders import OpFromGraph
from pytensor.graph.basic import Constant, Variable
from pytensor.graph.replace import clone_replace
from pytensor.graph.rewriting.utils import rewrite_graph
from pytensor.graph.traversal import ancestors, toposort

from pymc_models.batches import Values, batched, python_function
from pymc_models.density import log_density
from pymc_models.inputs import Array
from pymc_models.products import with_products
from pymc_models.target import Points, Target

# Only code that is pinned by a version number or, as ours is, by a hash can be known by its name.
_PINNED = ("builtins", "copyreg", "numpy", "scipy", "pytensor", "pymc", "pymc_models")


class Kernel:
    def __init__(self, target: Target) -> None:
        view = target.view(transformed=True)
        start = target.start(transformed=True)
        self.names, self._view = target.names, view
        self.centre: Array = np.concatenate([value.ravel() for value in start.values()])
        self._shapes = [value.shape for value in start.values()]
        logp = with_products(log_density(view), view.value_vars)
        fixed = _data_parts(logp, view.value_vars)
        inputs = [part.type() for part in fixed]
        self._logp = clone_replace(logp, dict(zip(fixed, inputs, strict=True)))
        self._data = python_function([], fixed)
        self._back: Any = None
        self.fingerprint = fingerprint([*view.value_vars, *inputs], [self._logp])
        # The variables' lengths are data too, where the model leaves them open.
        self._lengths = np.array([n for shape in self._shapes for n in shape], dtype=np.int64)
        self.data_inputs = [pt.lvector("lengths"), *inputs]

    def data(self) -> list[Values]:
        """From the values that the model's data hold now."""
        with np.errstate(all="ignore"):
            return [self._lengths, *(np.array(value, order="C") for value in self._data())]

    def graph(self) -> tuple[list[Variable], list[Variable]]:
        """(point, *data) and (log density, gradient), with the point flat and unconstrained."""
        point = pt.dvector("point")
        values = self._view.value_vars
        axes = count()
        shapes = [
            [
                static or self.data_inputs[0][axis]
                for static, axis in zip(v.type.shape, axes, strict=False)
            ]
            for v in values
        ]
        logp = rewrite_graph(self._logp, include=["canonicalize", "stabilize"])
        slopes = pytensor.grad(logp, values, disconnected_inputs="ignore")
        outputs = [logp.astype("float64"), pt.concatenate([slope.ravel() for slope in slopes])]
        parts = [
            var.type.filter_variable(part.astype(var.dtype))
            for var, part in zip(values, _split(point, shapes), strict=True)
        ]
        return [point, *self.data_inputs], clone_replace(
            outputs, dict(zip(values, parts, strict=True))
        )

    def constrained(self, flat: Array) -> Points:
        """Points of shape (count, size), as the model's own variables."""
        parts = _split(flat, self._shapes)
        if any(self._view.rvs_to_transforms[rv] for rv in self._view.free_RVs):
            view = self._view
            self._back = self._back or batched(
                view.value_vars, view.replace_rvs_by_values(view.free_RVs), rewrite=True
            )
            parts = self._back(parts, len(flat))
        return {name: part.astype(float) for name, part in zip(self.names, parts, strict=True)}


def _split(flat: Any, shapes: Sequence[Sequence[Any]]) -> list[Any]:
    """The last axis of `flat`, an array or a graph, cut into variables of `shapes`."""
    lead = flat.shape[:1] if flat.ndim == 2 else ()
    ends = list(accumulate(map(prod, shapes), initial=0))
    return [
        flat[..., start:end].reshape((*lead, *shape))
        for shape, (start, end) in zip(shapes, pairwise(ends), strict=True)
    ]


def _data_parts(logp: Variable, values: Sequence[Variable]) -> list[Variable]:
    """The largest parts of the graph that hold data and no unknown, in a fixed order."""
    moving, nodes = set(values), list(toposort([logp]))
    data = {
        var
        for var in ancestors([logp])
        if isinstance(var, SharedVariable)
        # A lone number stays in the code, where rewrites such as log1p's look for it.
        or (isinstance(var, pt.TensorConstant) and var.data.size > 1 and var.dtype[:3] == "flo")
        or (isinstance(var, pt.TensorConstant) and var.data.size > 8)
    }
    parts: dict[Variable, None] = {}
    for node in nodes:
        if moving.intersection(node.inputs):
            moving.update(node.outputs)
            parts |= {var: None for var in node.inputs if var in data}
        elif data.intersection(node.inputs):
            data.update(node.outputs)

    def tensors(var: Variable) -> list[Variable]:
        if isinstance(var.type, pt.TensorType):
            return [var]
        if var.owner is None:
            raise NotImplementedError(f"data of type {var.type} cannot be handed to compiled code")
        return [found for each in var.owner.inputs if each in data for found in tensors(each)]

    return list(dict.fromkeys(found for part in parts for found in tensors(part)))


class _Describer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        named = isinstance(value, type | FunctionType | BuiltinFunctionType)
        if named and (value.__module__ or "").split(".")[0] not in _PINNED:
            raise pickle.PicklingError
        return NotImplemented


def fingerprint(inputs: Sequence[Variable], outputs: Sequence[Variable]) -> str | None:
    """A hash of every operation, constant, type and edge. None if users' code is among them."""
    try:
        return _fingerprint(inputs, outputs)
    except (pickle.PicklingError, AttributeError, TypeError, RecursionError, ValueError):
        return None


def _fingerprint(inputs: Sequence[Variable], outputs: Sequence[Variable]) -> str:
    places = {var: index for index, var in enumerate(inputs)}

    def edge(var: Variable) -> Any:
        if isinstance(var, Constant) and var not in places:
            return repr(var.type), var.data
        return places[var]

    steps: list[Any] = [[repr(var.type) for var in inputs]]
    for node in toposort(outputs, blockers=inputs):
        op = node.op
        if isinstance(op, OpFromGraph):
            op = type(op), str(op), _fingerprint(op.inner_inputs, op.inner_outputs)
        elif hasattr(op, "__props__"):
            op = type(op), op._props()
        steps.append((op, [edge(var) for var in node.inputs], [repr(o.type) for o in node.outputs]))
        places |= {var: len(places) + index for index, var in enumerate(node.outputs)}
    buffer = io.BytesIO()
    describer = _Describer(buffer)
    describer.fast = True  # with no memo, the bytes do not depend on which objects are shared
    describer.dump([steps, [edge(var) for var in outputs]])
    return hashlib.sha256(buffer.getvalue()).hexdigest()
