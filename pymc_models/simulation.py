"""Draw parameters and data from a model's prior, and sample the posterior that those data give."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pymc as pm
import pytensor
from pymc.pytensorf import compile as compile_seeded
from pytensor.compile import SharedVariable
from pytensor.tensor.random.type import RandomGeneratorType

from pymc_models import forward
from pymc_models.density import LogDensity
from pymc_models.errors import InputError, SamplerError, first_line
from pymc_models.inputs import Array
from pymc_models.nuts import Nuts
from pymc_models.target import Points, Target


@dataclass(frozen=True)
class Chain:
    values: Points  # each of shape (draw, ...)
    logp: Array  # as the sampler saw it, with the Jacobian
    divergences: int


def require_generative(model: pm.Model) -> None:
    """Refuse a model that does not say how its data come about, or that NUTS cannot sample."""
    target = Target(model)
    cannot = "Simulation-based calibration"
    if model.potentials:
        raise InputError(
            f"{cannot} draws data from the model, and those draws would ignore the potential "
            f"{model.potentials[0].name!r}. State it as a distribution."
        )
    if not target.names:
        raise InputError(f"{cannot} needs an observed variable that rests on an unknown one.")
    if target.discrete:
        raise InputError(
            f"{cannot} runs NUTS, which cannot move the discrete {target.discrete[0]!r}. "
            "Marginalise it."
        )
    for rv in (*target.free, *model.observed_RVs):
        try:
            forward.draw(target, [rv.name], {}, 1, 0)
        except SamplerError as error:
            raise InputError(
                f"{cannot} draws from the prior, and {rv.name!r} has no draws. A flat prior must "
                f"give way to a proper one, and a CustomDist needs random=. {error}"
            ) from error


class Simulator:
    """Compiles once for any number of data sets. It alters `model`, so give it a copy."""

    def __init__(self, model: pm.Model) -> None:
        self.target = Target(model)
        self._draw = compile_seeded(
            [], [*self.target.free, *model.observed_RVs], mode="FAST_COMPILE", random_seed=0
        )
        self._generators = [
            var for var in self._draw.get_shared() if isinstance(var.type, RandomGeneratorType)
        ]
        # Observed arrays are constants of the graph, which compiled code could not replace.
        self._data: list[SharedVariable] = []
        for rv, value in zip(
            model.observed_RVs, self._draw()[len(self.target.free) :], strict=True
        ):
            data = pytensor.shared(np.asarray(value), f"{rv.name}_simulated", shape=rv.type.shape)
            model.rvs_to_values[rv], model.values_to_rvs[data] = data, rv
            self._data.append(data)
        self._density = LogDensity(self.target)

    def simulate(self, rng: np.random.Generator) -> Points:
        """Parameters from the prior. The data drawn given them are observed from now on."""
        for generator, fresh in zip(
            self._generators, rng.spawn(len(self._generators)), strict=True
        ):
            generator.set_value(fresh, borrow=True)
        try:
            with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                drawn = [np.array(value) for value in self._draw()]
        except ValueError as error:  # such as a Poisson rate that has overflowed
            raise SamplerError(f"PyMC could not draw data: {first_line(error)}") from error
        for data, value in zip(self._data, drawn[len(self.target.free) :], strict=True):
            data.set_value(value)
        return dict(zip(self.target.names, drawn, strict=False))

    def sample(self, *, draws: int, tune: int, target_accept: float, seed: int) -> Chain:
        """One chain on the last data. It starts where the model does, not at the truth."""
        run = self._nuts.run(
            draws=draws, tune=tune, chains=1, seed=seed, target_accept=target_accept
        )
        assert run.logp is not None
        return Chain({name: v[0] for name, v in run.values.items()}, run.logp[0], run.divergences)

    def log_density(self, points: Points) -> Array:
        """log p(data, theta), for the last data."""
        return self._density(points)

    @cached_property
    def _nuts(self) -> Nuts:
        try:
            return Nuts(self.target)
        except SamplerError as error:
            raise InputError(f"The model cannot be compiled. {error}") from error
