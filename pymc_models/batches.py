"""Evaluate a PyTensor graph at many points at once."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
import pytensor
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.compile.mode import Mode
from pytensor.graph.replace import vectorize_graph
from pytensor.graph.rewriting.db import RewriteDatabaseQuery
from pytensor.graph.traversal import graph_inputs
from pytensor.link.vm import VMLinker

type Values = NDArray[np.generic]
type Batched = Callable[[Sequence[Values], int], list[Values]]

_AS_WRITTEN = Mode(VMLinker(use_cloop=False, c_thunks=False), RewriteDatabaseQuery(include=[]))
_BATCH_VALUES = 4_000_000  # points times data values in one evaluation


def python_function(
    inputs: Sequence[pt.TensorVariable], outputs: Sequence[pt.TensorVariable], rewrite: bool = False
) -> Callable[..., list[Values]]:
    """NumPy does the work on whole arrays, so a compiler would not repay its start-up.

    Even PyTensor's quickest rewrites cost more than they save, unless the points are many.
    """
    mode = "FAST_COMPILE" if rewrite else _AS_WRITTEN
    function: Callable[..., list[Values]] = pytensor.function(
        inputs, outputs, mode=mode, on_unused_input="ignore"
    )
    return function


def batched(
    inputs: Sequence[pt.TensorVariable], outputs: Sequence[pt.TensorVariable], rewrite: bool = False
) -> Batched:
    """A function of (one array per input, count) whose arrays all lead with that count."""
    stacks = [pt.tensor(dtype=var.dtype, shape=(None, *var.type.shape)) for var in inputs]
    graph = vectorize_graph(outputs, dict(zip(inputs, stacks, strict=True))) if inputs else outputs
    function = python_function(stacks, graph, rewrite)
    data = [
        var.get_value(borrow=True) if hasattr(var, "get_value") else getattr(var, "data", 0)
        for var in graph_inputs(graph)
    ]
    step = max(1, _BATCH_VALUES // max([1, *(n for d in data for n in np.shape(d))]))

    def evaluate(arrays: Sequence[Values], count: int) -> list[Values]:
        parts = []
        for start in range(0, count, step):
            size = min(step, count - start)
            batch = [
                np.asarray(array[start : start + size], dtype=stack.dtype)
                for array, stack in zip(arrays, stacks, strict=True)
            ]
            with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                results = function(*batch)
            # An output that ignores the points comes back without their axis.
            parts.append(
                [
                    np.broadcast_to(result, (size, *result.shape[result.ndim - output.ndim :]))
                    for result, output in zip(results, outputs, strict=True)
                ]
            )
        return [
            part[0] if len(part) == 1 else np.concatenate(part) for part in zip(*parts, strict=True)
        ]

    return evaluate
