"""Draws from any sampler, as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conjucheck.arrays import Array, Points, Shape
from conjucheck.errors import InputError

# Later groups win: an observed name in `posterior_predictive` does not hide a parameter.
GROUPS = ("posterior_predictive", "predictions", "posterior")


@dataclass(frozen=True)
class Draws:
    values: Points  # each of shape (chain, draw, ...)
    divergences: int = 0
    diverging: NDArray[np.bool_] | None = None  # which draws, where we ran NUTS

    @property
    def layout(self) -> tuple[int, int]:
        chains, draws = next(iter(self.values.values())).shape[:2]
        return chains, draws

    def beside(self, other: "Draws") -> "Draws":
        """These chains and the other's, which are as long."""
        values = {name: np.concatenate([v, other.values[name]]) for name, v in self.values.items()}
        flags = [each.diverging for each in (self, other) if each.diverging is not None]
        diverging = np.concatenate(flags) if len(flags) == 2 else None
        return Draws(values, self.divergences + other.divergences, diverging)

    def flat(self) -> Points:
        """The chains end to end."""
        return {name: v.reshape(-1, *v.shape[2:]) for name, v in self.values.items()}


@dataclass(frozen=True)
class Trace:
    """What a user hands over, before it is known which variables matter."""

    variables: Mapping[str, Any]  # an array, or a function that reads one when it is needed
    divergences: int = 0
    source: str = "draws"  # what messages call it

    @classmethod
    def of(cls, source: Any) -> "Trace":
        """From a DataTree, a Dataset, a mapping of names to arrays, a DataFrame, or paths."""
        if isinstance(source, Trace):
            return source
        paths = source if isinstance(source, list | tuple) else [source]
        if paths and all(isinstance(path, str | PathLike) for path in paths):
            from conjucheck.claims import trace_files

            return trace_files.read(paths)
        if hasattr(source, "to_csv") and hasattr(source, "columns"):
            from conjucheck.claims import trace_tables

            return trace_tables.from_frame(source)
        if not isinstance(source, Mapping):
            raise InputError(
                "draws must be a DataTree, a dict of arrays of shape (chain, draw, ...), a "
                f"pandas DataFrame or the paths of files; got {type(source).__name__}."
            )
        if not isinstance(source.get("posterior"), Mapping):
            if getattr(source, "children", None):
                raise InputError(f"draws has no posterior group, only: {', '.join(source)}.")
            return cls({str(name): source[name] for name in source}, divergences_in(source))
        variables = {
            str(name): source[group][name]
            for group in GROUPS
            if group in source
            for name in source[group]
        }
        return cls(variables, divergences_in(source.get("sample_stats", {})))

    def load(self, name: str) -> Any:
        """One variable as it was stored, with its labels if it has any."""
        stored = self.variables[name]
        return stored() if callable(stored) else stored

    def array(self, name: str, shape: Shape | None) -> Array:
        """The draws of one variable, as (chain, draw, ...). `shape` is the variable's, if known."""
        raw, label = self.load(name), f"{self.source}[{name!r}]"
        if "draw" in getattr(raw, "dims", ()):
            raw = raw if "chain" in raw.dims else raw.expand_dims("chain")
            raw = raw.transpose("chain", "draw", ...)
        try:
            values = np.asarray(raw).astype(float, casting="same_kind")
        except (TypeError, ValueError):
            raise InputError(
                f"{label} must be real numbers, in chains of one length; got {raw!r:.60}."
            ) from None
        if values.ndim == 1 or (
            shape and values.shape[1:] == shape and values.ndim <= len(shape) + 1
        ):
            values = values[None]  # a lone chain
        if values.ndim < 2 or not values.size:
            raise InputError(
                f"{label} must have shape (chain, draw, ...); got shape {values.shape}."
            )
        if shape is None:
            return values
        if [n for n in values.shape[2:] if n != 1] != [n for n in shape if n != 1]:
            wanted = ", ".join(["chain", "draw", *map(str, shape)])
            raise InputError(f"{label} must have shape ({wanted}); got {values.shape}.")
        return values.reshape(*values.shape[:2], *shape)

    def select(self, shapes: Mapping[str, Shape | None]) -> Draws:
        values = {name: self.array(name, shape) for name, shape in shapes.items()}
        layouts = {name: array.shape[:2] for name, array in values.items()}
        if len(set(layouts.values())) > 1:
            raise InputError(f"draws must all have the same (chain, draw) lengths; got {layouts}.")
        return Draws(values, self.divergences)


def divergences_in(statistics: Mapping[str, Any]) -> int:
    return int(np.count_nonzero(statistics["diverging"])) if "diverging" in statistics else 0
