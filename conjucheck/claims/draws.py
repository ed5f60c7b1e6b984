"""Draws from any sampler, as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from conjucheck.arrays import Array, Points, Shape
from conjucheck.errors import InputError

# Later groups win: an observed name in `posterior_predictive` does not hide a parameter.
_GROUPS = ("posterior_predictive", "predictions", "posterior")


@dataclass(frozen=True)
class Draws:
    values: Points  # each of shape (chain, draw, ...)
    divergences: int = 0

    @property
    def layout(self) -> tuple[int, int]:
        chains, draws = next(iter(self.values.values())).shape[:2]
        return chains, draws

    def flat(self) -> Points:
        """The chains end to end."""
        return {name: v.reshape(-1, *v.shape[2:]) for name, v in self.values.items()}


@dataclass(frozen=True)
class Trace:
    """What a user hands over, before it is known which variables matter."""

    variables: Mapping[str, Any]
    divergences: int = 0

    @classmethod
    def of(cls, source: Any) -> "Trace":
        """From a DataTree, a Dataset, or a mapping of names to arrays."""
        if isinstance(source, Trace):
            return source
        if not isinstance(source, Mapping):
            raise InputError(
                "draws must be a DataTree, a dict of arrays of shape (chain, draw, ...) or a "
                f"file's path; got {type(source).__name__}."
            )
        if not isinstance(source.get("posterior"), Mapping):
            if getattr(source, "children", None):
                raise InputError(f"draws has no posterior group, only: {', '.join(source)}.")
            return cls({str(name): source[name] for name in source})
        variables = {
            str(name): source[group][name]
            for group in _GROUPS
            if group in source
            for name in source[group]
        }
        statistics = source.get("sample_stats", {})
        return cls(
            variables, int(np.sum(statistics["diverging"])) if "diverging" in statistics else 0
        )

    def array(self, name: str, shape: Shape | None) -> Array:
        """The draws of one variable, as (chain, draw, ...). `shape` is the variable's, if known."""
        raw = self.variables[name]
        if {"chain", "draw"} <= set(getattr(raw, "dims", ())):
            raw = raw.transpose("chain", "draw", ...)
        try:
            values = np.asarray(raw).astype(float, casting="same_kind")
        except (TypeError, ValueError):
            raise InputError(
                f"draws[{name!r}] must be real numbers, in chains of one length; got {raw!r:.60}."
            ) from None
        if values.ndim == 1 or (
            shape and values.shape[1:] == shape and values.ndim <= len(shape) + 1
        ):
            values = values[None]  # a lone chain
        if values.ndim < 2 or not values.size:
            raise InputError(
                f"draws[{name!r}] must have shape (chain, draw, ...); got shape {values.shape}."
            )
        if shape is None:
            return values
        if [n for n in values.shape[2:] if n != 1] != [n for n in shape if n != 1]:
            wanted = ", ".join(["chain", "draw", *map(str, shape)])
            raise InputError(f"draws[{name!r}] must have shape ({wanted}); got {values.shape}.")
        return values.reshape(*values.shape[:2], *shape)

    def select(self, shapes: Mapping[str, Shape | None]) -> Draws:
        values = {name: self.array(name, shape) for name, shape in shapes.items()}
        layouts = {name: array.shape[:2] for name, array in values.items()}
        if len(set(layouts.values())) > 1:
            raise InputError(f"draws must all have the same (chain, draw) lengths; got {layouts}.")
        return Draws(values, self.divergences)
