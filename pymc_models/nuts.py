"""nutpie's NUTS. A model is compiled once and serves all that differ from it in data alone."""

import dataclasses
from collections import deque
from typing import Any

import numpy as np
import nutpie
import pymc as pm
from pytensor.compile import SharedVariable
from pytensor.graph.basic import equal_computations
from pytensor.graph.traversal import graph_inputs

from pymc_models.target import Points, Target


class _Graph:
    """What compiled code depends on: the density, the way back from the transforms, the shapes."""

    def __init__(self, view: pm.Model, start: Points) -> None:
        self.outputs = [view.logp(), *view.unobserved_value_vars]
        self.data = [v for v in graph_inputs(self.outputs) if isinstance(v, SharedVariable)]
        self.inputs = [*view.value_vars, *self.data]
        self.signature = (
            [(var.name, var.type) for var in self.inputs],
            [value.shape for value in start.values()],
            view.check_bounds,
        )

    @property
    def replaceable(self) -> bool:
        """nutpie finds data by name."""
        names = {var.name for var in self.data}
        return None not in names and len(names) == len(self.data)

    def matches(self, other: "_Graph") -> bool:
        return self.signature == other.signature and bool(
            equal_computations(self.outputs, other.outputs, self.inputs, other.inputs)
        )


_compiled: deque[tuple[_Graph, Any]] = deque(maxlen=32)


def compile_model(target: Target) -> Any:
    view, start = target.view(transformed=True), target.start(transformed=True)
    graph = _Graph(view, start)
    compiled = next((code for known, code in _compiled if known.matches(graph)), None)
    if compiled is None:
        compiled = nutpie.compile_pymc_model(view)
        if graph.replaceable:
            _compiled.appendleft((graph, compiled))
    else:
        used = {var.name for var in compiled.shared_var_keys}
        compiled = compiled.with_data(
            **{v.name: v.get_value() for v in graph.data if v.name in used}
        )
    # nutpie's own starts would come from the data of whichever model was compiled first.
    centre = np.concatenate([value.ravel() for value in start.values()])
    return dataclasses.replace(
        compiled,
        initial_point_func=lambda seed: (
            centre + np.random.default_rng(seed).uniform(-1, 1, centre.size)
        ),
    )


def run(compiled: Any, **options: Any) -> Any:
    # In blocking mode nutpie answers Ctrl-C with a partial trace.
    running = nutpie.sample(
        compiled, adaptation="low_rank", save_warmup=False, blocking=False, **options
    )
    try:
        return running.wait()
    except KeyboardInterrupt:
        running.cancel()
        raise
