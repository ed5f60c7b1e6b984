"""The posterior that a model defines, as the sampler and the log density see it."""

import warnings
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pymc as pm
from pymc.initial_point import make_initial_point_fn
from pytensor.graph.traversal import ancestors
from pytensor.tensor import TensorType

from pymc_models.errors import InputError, first_line
from pymc_models.inputs import Array

type Points = dict[str, Array]  # variable -> values; the leading axes count the points


class Target:
    """A read-only view of `model`.

    An unobserved variable that nothing rests on, such as a prediction, integrates to 1. Unless it
    is named in `keep`, it is left out of the posterior and drawn afterwards, forwards.
    """

    def __init__(self, model: pm.Model, keep: Iterable[str] = ()) -> None:
        if not isinstance(model, pm.Model):
            raise InputError(f"model must be a pymc.Model; got {type(model).__name__}.")
        if other := [rv.name for rv in model.basic_RVs if not isinstance(rv.type, TensorType)]:
            raise InputError(
                f"model's {other[0]!r} is not a plain tensor. Write it with pymc's own "
                "distributions and dims=, not with pymc.dims."
            )
        self.model = model
        self._starts: dict[bool, Points] = {}
        kept = [model[name] for name in keep if name in model.named_vars]
        needed = set(ancestors([*model.observed_RVs, *model.potentials, *kept]))
        self.free = [rv for rv in model.free_RVs if rv in needed]
        self.names: list[str] = [rv.name for rv in self.free]

    @property
    def variables(self) -> list[str]:
        """Every name of which draws can be made."""
        return [var.name for var in (*self.model.basic_RVs, *self.model.deterministics)]

    @property
    def discrete(self) -> list[str]:
        return [rv.name for rv in self.free if not rv.dtype.startswith("float")]

    @property
    def normalised(self) -> bool:
        """Whether the log density keeps all its constants, as far as the model shows."""
        improper = any(rv.owner.op.name in ("flat", "half_flat") for rv in self.free)
        return not (improper or self.model.potentials)

    def view(self, *, transformed: bool) -> pm.Model:
        """A new model over the same graph. Unlike PyMC's own clones, it allows `initval`."""
        source, view = self.model, pm.Model(model=None, check_bounds=self.model.check_bounds)
        for rv in (*self.free, *source.observed_RVs):
            observed = rv in source.observed_RVs
            as_is = observed or transformed
            view.create_value_var(
                rv,
                default_transform=None,
                transform=source.rvs_to_transforms[rv] if as_is else None,
                value_var=source.rvs_to_values[rv] if as_is else None,
            )
            view.add_named_variable(rv)
            (view.observed_RVs if observed else view.free_RVs).append(rv)
            if not observed:
                view.set_initval(rv, source.rvs_to_initial_values.get(rv))
        view.potentials.extend(source.potentials)
        return view

    def start(self, *, transformed: bool) -> Points:
        """The model's own initial point."""
        transformed &= any(self.model.rvs_to_transforms[rv] for rv in self.free)
        if transformed not in self._starts:
            try:
                with warnings.catch_warnings(action="ignore"):
                    point = make_initial_point_fn(model=self.view(transformed=transformed))(0)
            except Exception as error:
                raise InputError(f"model has no initial point: {first_line(error)}") from error
            self._starts[transformed] = {name: np.asarray(value) for name, value in point.items()}
        return self._starts[transformed]

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: value.shape for name, value in self.start(transformed=False).items()}
