"""The log density that a model would have, were one of the usual slips in it mended."""

from collections.abc import Callable, Iterator

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from pymc_models.batches import batched
from pymc_models.inputs import Array
from pymc_models.target import Points, Target

type Change = Callable[[pt.TensorVariable], pt.TensorVariable]

_MOST_VARIABLES = 12
_RATE = {"had its rate and scale exchanged": lambda scale: 1 / scale}
# The name of PyTensor's operation -> what may be meant by its last parameter.
_SLIPS: dict[str, dict[str, Change]] = {
    "normal": {
        "took its sigma as tau: it looks as if a precision was passed as sigma": lambda s: s**-0.5,
        "took the root of its sigma: it looks as if a variance was passed as sigma": pt.sqrt,
        "took its tau as sigma: it looks as if an sd was passed as tau": lambda s: s**-2,
        "inverted its tau: it looks as if a variance was passed as tau": lambda s: 1 / s,
    },
    "multivariate_normal": {
        "inverted its matrix: it looks as if a covariance was passed as tau, or the reverse": (
            pt.linalg.inv
        )
    },
    "gamma": _RATE,
    "exponential": _RATE,
    "invgamma": _RATE,
}


def mended(target: Target, points: Points) -> Iterator[tuple[str, Array]]:
    """Each mending, in words that follow "if", with the log density that it gives at `points`."""
    view = target.view(transformed=False)
    sources = [*view.free_RVs, *view.observed_RVs, *view.potentials]
    terms = view.logp(sum=False)
    changes: list[tuple[str, pt.TensorVariable]] = []
    for source, term in list(zip(sources, terms, strict=True))[:_MOST_VARIABLES]:
        if source in view.potentials:
            continue
        *others, last = source.owner.inputs
        for text, change in _SLIPS.get(getattr(source.owner.op, "name", ""), {}).items():
            other = source.owner.op.make_node(*others, change(last.astype("float64"))).outputs[1]
            (logp,) = view.replace_rvs_by_values(
                [pm.logp(other, view.rvs_to_values[source], warn_rvs=False)]
            )
            changes.append((f"{source.name!r} {text}", logp.sum() - term.sum()))
    arrays = [points[name] for name in target.names]
    evaluate = batched(view.value_vars, [*terms, *(change for _, change in changes)])
    results = [np.asarray(result, dtype=float) for result in evaluate(arrays, len(arrays[0]))]
    sums = [result.reshape(len(result), -1).sum(axis=1) for result in results]
    total = np.sum(sums[: len(terms)], axis=0)
    for (text, _), difference in zip(changes, sums[len(terms) :], strict=True):
        yield text, total + difference
    for source, term, whole in zip(sources, results, sums, strict=False):
        if term.ndim == 3 and term.shape[1] == term.shape[2] > 1:
            text = (
                f"{source.name!r} had {term.shape[1]} terms and not {term[0].size}: shape (N, 1) "
                "against (N,) broadcasts to N x N"
            )
            yield text, total - whole + np.trace(term, axis1=1, axis2=2)
