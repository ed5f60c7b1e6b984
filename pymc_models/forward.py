"""Draws made forwards through a model's graph: predictions, derived values and the prior."""

import warnings
from collections.abc import Sequence

import numpy as np
import pytensor
import pytensor.tensor as pt
from pymc.pytensorf import compile as compile_seeded
from pymc.pytensorf import replace_rng_nodes, rvs_in_graph
from pytensor.graph.replace import clone_replace
from pytensor.graph.traversal import ancestors
from pytensor.tensor.random.op import RandomVariable

from pymc_models.batches import Values, batched
from pymc_models.errors import SamplerError, first_line
from pymc_models.target import Points, Target

type Known = dict[pt.TensorVariable, Values]


def draw(target: Target, names: Sequence[str], given: Points, count: int, seed: int) -> Points:
    """`count` draws of each of `names`, the i-th given the i-th values in `given`."""
    model = target.model
    outputs = [model[name] for name in names]
    known: Known = {model[name]: values for name, values in given.items()}
    rng = np.random.default_rng(seed)
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            try:
                results = _all_at_once(outputs, known, set(model.basic_RVs), count, rng)
            except Exception:  # not every distribution takes a batch of parameters
                results = _one_by_one(outputs, known, count, rng)
    except Exception as error:
        raise SamplerError(
            f"PyMC could not draw {', '.join(names)}: {first_line(error)}"
        ) from error
    return {name: result.astype(float) for name, result in zip(names, results, strict=True)}


def _all_at_once(
    outputs: Sequence[pt.TensorVariable],
    given: Known,
    random: set[pt.TensorVariable],
    count: int,
    rng: np.random.Generator,
) -> list[Values]:
    known = dict(given)

    def values(variables: Sequence[pt.TensorVariable]) -> list[Values]:
        parents = [var for var in ancestors(variables, blockers=random) if var in random]
        for parent in parents:
            if parent not in known:
                known[parent] = sample(parent)
        if all(var in known for var in variables):
            return [known[var] for var in variables]
        # Anything else that is random would be drawn once and shared by all the draws.
        if rvs_in_graph(clone_replace(variables, {parent: parent.type() for parent in parents})):
            raise NotImplementedError
        return batched(parents, variables)([known[parent] for parent in parents], count)

    def sample(rv: pt.TensorVariable) -> Values:
        op, batch_ndim = rv.owner.op, rv.ndim - rv.owner.op.ndim_supp
        size = op.size_param(rv.owner)
        sized = isinstance(size, pt.TensorVariable)
        results = values([*op.dist_params(rv.owner), *([size] if sized else [])])
        shape = (count, *results.pop()[0].tolist()) if sized else None
        parameters = [
            pt.constant(np.expand_dims(value, tuple(range(1, batch_ndim + core + 2 - value.ndim))))
            for value, core in zip(results, op.ndims_params, strict=True)
        ]
        if isinstance(op, RandomVariable):
            fresh = op.make_node(pytensor.shared(rng.spawn(1)[0]), shape, *parameters).outputs[1]
        else:
            fresh = op.rebuild_rv(*parameters, size=shape)
        drawn: Values = compile_seeded([], fresh, mode="FAST_COMPILE", random_seed=_seed(rng))()
        return drawn

    return values(outputs)


def _one_by_one(
    outputs: Sequence[pt.TensorVariable], given: Known, count: int, rng: np.random.Generator
) -> list[Values]:
    inputs = {var: var.type() for var in given}
    # The copy gets generators of its own, which leaves the model's as they were.
    graph = replace_rng_nodes(clone_replace(outputs, inputs))
    function = compile_seeded(
        list(inputs.values()),
        graph,
        mode="FAST_COMPILE",
        random_seed=_seed(rng),
        on_unused_input="ignore",
    )
    arrays = [np.asarray(values, dtype=var.dtype) for var, values in given.items()]
    rows = [function(*(array[index] for array in arrays)) for index in range(count)]
    return [np.stack(column) for column in zip(*rows, strict=True)]


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))


def spread(target: Target, count: int, seed: int) -> Points:
    """Points that owe nothing to any claim: prior draws, or else a cloud about the start."""
    try:
        return draw(target, target.names, {}, count, seed)
    except SamplerError:  # an improper prior has no draws
        rng = np.random.default_rng(seed)
        cloud = {}
        for name, centre in target.start(transformed=False).items():
            width = 10 ** rng.uniform(-1, 1, (count,) + (1,) * centre.ndim)
            values = centre + width * rng.standard_normal((count, *centre.shape))
            cloud[name] = np.round(values) if name in target.discrete else values
        return cloud
