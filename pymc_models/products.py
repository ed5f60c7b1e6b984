"""A fixed matrix times an unknown vector, as one plain loop.

PyTensor hands such a product, or a triangular solve, to BLAS as a matrix of one column. That takes
seconds to compile, and copies the matrix at every step of the sampler.
"""

from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
import pytensor.tensor as pt
from pytensor.gradient import grad_not_implemented
from pytensor.graph import FunctionGraph, Op
from pytensor.graph.basic import Apply, Variable
from pytensor.graph.traversal import ancestors
from pytensor.link.numba.dispatch import numba_funcify
from pytensor.tensor.linalg import SolveTriangular
from pytensor.tensor.math import Dot


class Product(Op):  # type: ignore[misc]
    """A x, or A^T x."""

    __props__ = ("transposed",)

    def __init__(self, transposed: bool = False) -> None:
        self.transposed = transposed

    def make_node(self, A: Variable, x: Variable) -> Apply:
        return Apply(self, [A, x], [pt.dvector(shape=(A.type.shape[self.transposed],))])

    def perform(self, node: Apply, inputs: Any, outputs: Any) -> None:
        outputs[0][0] = inputs[1] @ inputs[0] if self.transposed else inputs[0] @ inputs[1]

    def infer_shape(self, *arguments: Any) -> Any:
        return [(arguments[-1][0][self.transposed],)]

    def pullback(self, inputs: Any, outputs: Any, slopes: Any) -> list[Variable]:
        slope = Product(not self.transposed)(inputs[0], slopes[0])
        return [grad_not_implemented(self, 0, inputs[0]), slope]


def _forwards(A: Any, x: Any) -> Any:
    if A.shape[1] != len(x):
        raise ValueError
    result = np.empty(A.shape[0])
    for i in range(A.shape[0]):
        total = 0.0
        for j in range(A.shape[1]):
            total += A[i, j] * x[j]
        result[i] = total
    return result


def _backwards(A: Any, x: Any) -> Any:
    result = np.zeros(A.shape[1])
    for i in range(A.shape[0]):
        for j in range(A.shape[1]):
            result[j] += A[i, j] * x[i]
    return result


@numba_funcify.register(Product)  # type: ignore[untyped-decorator]
def _compiled(op: Product, **unused: Any) -> Any:
    options = {
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
        "fastmath": {"reassoc", "contract"},
    }
    return numba.njit(_backwards if op.transposed else _forwards, **options)


def with_products(logp: Variable, values: Sequence[Variable]) -> Variable:
    """The same function of `values`. A fixed triangle is inverted, which is then done once."""
    graph = FunctionGraph(outputs=[logp], copy_inputs=False)
    fixed = set(values).isdisjoint
    for node in graph.toposort():
        op = getattr(node.op, "core_op", node.op)
        if not isinstance(op, Dot | SolveTriangular):
            continue
        A, b = node.inputs
        # Every other axis must be of length one.
        axis = -1 if getattr(op, "b_ndim", 2) == 1 else -2
        lone = {*A.type.shape[:-2], *np.delete(b.type.shape, axis)} <= {1}
        double = A.dtype == b.dtype == "float64"
        if not (lone and double and fixed(ancestors([A])) and not fixed(ancestors([b]))):
            continue
        A = A.dimshuffle(A.ndim - 2, A.ndim - 1)
        if isinstance(op, SolveTriangular):
            options = {"lower": op.lower, "unit_diagonal": op.unit_diagonal}
            A = pt.linalg.solve_triangular(A, pt.eye(A.shape[0]), **options)
        order: list[int | str] = ["x"] * b.ndim
        order[axis] = 0
        graph.replace(
            node.outputs[0],
            Product()(A, b.dimshuffle(b.ndim + axis)).dimshuffle(order),
            import_missing=True,
        )
    return graph.outputs[0]
