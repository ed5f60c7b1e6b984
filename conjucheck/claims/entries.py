"""A claim about one variable, which may depend on others, and products of such claims."""

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from conjucheck.arrays import Array, Points, Shape
from conjucheck.claims.adapters import as_law, refreeze
from conjucheck.claims.laws import Elementwise, Law, Stack
from conjucheck.claims.user_code import Place, UserCodeError, place_of
from conjucheck.errors import InputError, unknown

_TRIAL = 7  # points on which a function is tried with a whole batch
_SAME = 1e-4  # in log density: above any rounding, and far below a batch summed by mistake


def is_function(claim: Any) -> bool:
    # SciPy's unfrozen distributions can be called too, and are no claim.
    return callable(claim) and not hasattr(claim, "rvs")


def parents_of(name: str, claim: Any, variables: Sequence[str]) -> tuple[str, ...]:
    """The variables that a claim's function asks for by name."""
    if not is_function(claim):
        return ()
    parents = []
    for parameter in inspect.signature(claim).parameters.values():
        if parameter.name in variables and parameter.name != name:
            parents.append(parameter.name)
        elif parameter.default is parameter.empty:
            others = [variable for variable in variables if variable != name]
            raise unknown(f"variable, in the claim for {name!r},", parameter.name, others)
    return tuple(parents)


class Entry:
    def __init__(self, name: str, claim: Any, shape: Shape, parents: tuple[str, ...] = ()) -> None:
        self.name, self.shape, self.parents = name, shape, parents
        self.place = place_of(claim) if is_function(claim) else Place()
        self._function: Callable[..., Any] = claim
        self._takes_batches: bool | None = None
        self.law: Law | None = None  # where it depends on no other variable
        if not parents:
            self.law = self._one({}) if is_function(claim) else as_law(name, claim, shape)

    def at(self, points: Points, *, strict: bool = True) -> Law:
        """The law at each of `points`. Unless `strict`, points where it has none give NaN."""
        if self.law is not None:
            return self.law
        given = {parent: points[parent] for parent in self.parents}
        count = len(given[self.parents[0]])
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            if self._takes_batches is None and count >= _TRIAL:
                spread = np.linspace(0, count - 1, _TRIAL).astype(int)
                trial = {name: values[spread] for name, values in given.items()}
                if all(np.ptp(values, axis=0).any() for values in trial.values()):
                    self._takes_batches = self._try_batch(trial)
            batch = self._batch(given, count) if self._takes_batches else None
            return batch or self._point_by_point(given, count, strict)

    def _one(self, arguments: Mapping[str, Any]) -> Law:
        try:
            return as_law(self.name, self._function(**arguments), self.shape)
        except (Exception, SystemExit) as error:
            raise UserCodeError(self.name, error, self.place) from error

    def _batch(self, given: Points, count: int) -> Law | None:
        try:
            claim = self._function(**{name: values.copy() for name, values in given.items()})
            return as_law(self.name, claim, self.shape, points=count)
        except Exception:  # most functions are written for one point
            return None

    def _try_batch(self, given: Points) -> bool:
        """A function is given whole batches, which is far quicker, if that changes nothing."""
        batch = self._batch(given, _TRIAL)
        if batch is None:
            return False
        single = self._point_by_point(given, _TRIAL, strict=False)
        z = np.random.default_rng(0).standard_normal((_TRIAL, single.dimension))
        try:
            x = single.values(z)
            return bool(np.allclose(batch.logpdf(x), single.logpdf(x), rtol=0, atol=_SAME))
        except ValueError:
            return False

    def _point_by_point(self, given: Points, count: int, strict: bool) -> Law:
        laws: list[Law | None] = []
        for index in range(count):
            repeat = index and all(np.array_equal(v[index], v[index - 1]) for v in given.values())
            try:
                arguments = {name: values[index].copy() for name, values in given.items()}
                laws.append(laws[-1] if repeat else self._one(arguments))
            except UserCodeError:
                if strict:
                    raise
                laws.append(None)
        return _merged(laws, self.shape) or Stack(laws, self.shape)


def _merged(laws: Sequence[Law | None], shape: Shape) -> Law | None:
    """Univariate laws of one kind as one law with arrays of parameters; SciPy's calls are slow."""
    frozen = [law.frozen for law in laws if isinstance(law, Elementwise)]
    kinds = {(type(f.dist), f.dist.name, len(f.args), tuple(f.kwds)) for f in frozen}
    if len(frozen) < len(laws) or len(kinds) != 1 or not (frozen[0].args or frozen[0].kwds):
        return None
    columns = zip(*((*f.args, *f.kwds.values()) for f in frozen), strict=True)
    stacked = [np.array([np.broadcast_to(value, shape) for value in column]) for column in columns]
    return Elementwise(refreeze(frozen[0], stacked), shape)


def in_order(entries: Sequence[Entry]) -> list[Entry]:
    """The factors of a joint posterior, each after those on which it depends."""
    named = {entry.name: entry for entry in entries}
    try:
        order = list(TopologicalSorter({e.name: e.parents for e in entries}).static_order())
    except CycleError as error:
        raise InputError(
            f"posterior is no product: {' depends on '.join(error.args[1][::-1])}. "
            "Claim the full conditionals of a Gibbs sampler as `conditionals`."
        ) from None
    return [named[name] for name in order if name in named]


def joint_logpdf(entries: Sequence[Entry], points: Points) -> Array:
    """The log of the product. A factor is not asked about points that an earlier one rules out."""
    total = np.zeros(len(points[entries[0].name]))
    for entry in entries:
        alive = np.isfinite(total)
        if alive.any():
            inside = {name: values[alive] for name, values in points.items()}
            total[alive] += entry.at(inside, strict=False).logpdf(inside[entry.name])
    return total


def joint_draws(entries: Sequence[Entry], widths: Array, rng: np.random.Generator) -> Points:
    """One draw of the product for each of `widths`, by which its scores are multiplied."""
    points: Points = {}
    for entry in entries:
        law = entry.at(points, strict=bool((widths == 1).all()))
        points[entry.name] = law.values(
            widths[:, None] * rng.standard_normal((len(widths), law.dimension))
        )
    return points
