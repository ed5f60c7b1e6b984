"""A user's model and claims in words, for a report to say what was under test."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conjucheck.case import Case
from conjucheck.checks.subjects import Subject
from conjucheck.claims.entries import is_function

_MOST_LINES = 40


def lines(case: Case, subjects: Sequence[Subject]) -> tuple[str, ...]:
    stated = [] if case.model is None else [*_model(case.model), ""]
    for subject in subjects:
        claim, label = getattr(case, subject.role)[subject.name], subject.label
        if is_function(claim):
            stated.append(f"# {label}\n{subject.entry.place.source()}")
        else:
            stated.append(f"# {label}: {_distribution(claim)}")
    return tuple(stated)


def _model(model: Any) -> list[str]:
    variables = [*model.basic_RVs, *model.potentials]
    return [
        (var.str_repr().replace("<constant>", "…") if hasattr(var, "str_repr") else var.name)
        + ", observed" * (var in model.observed_RVs)
        for var in variables[:_MOST_LINES]
    ] + [f"and {len(variables) - _MOST_LINES} more"] * (len(variables) > _MOST_LINES)


def _distribution(claim: Any) -> str:
    """SciPy's have no repr of their own."""
    if hasattr(claim, "dist") and hasattr(claim, "kwds"):
        parts = [*map(_short, claim.args), *(f"{k}={_short(v)}" for k, v in claim.kwds.items())]
        return f"{claim.dist.name}({', '.join(parts)})"
    return f"a {type(claim).__name__.removesuffix('_frozen')}"


def _short(value: Any) -> str:
    return np.array2string(np.asarray(value), precision=6, threshold=6, separator=", ")
