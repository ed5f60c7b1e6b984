"""nutpie's NUTS, with low-rank adaptation, on a model that is compiled once."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pymc_models import native
from pymc_models.errors import SamplerError, first_line
from pymc_models.inputs import Array
from pymc_models.kernel import Kernel
from pymc_models.target import Points, Target


@dataclass(frozen=True)
class Run:
    values: Points  # each of shape (chain, draw, ...)
    diverging: NDArray[np.bool_] | None  # (chain, draw), if the sampler can diverge
    logp: Array | None = None  # as the sampler saw it, with the Jacobian

    @property
    def divergences(self) -> int:
        return 0 if self.diverging is None else int(self.diverging.sum())


@contextmanager
def guarded(method: str) -> Iterator[None]:
    """Whatever stops a sampler becomes one line of a `SamplerError`."""
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            yield
    except (KeyboardInterrupt, SystemExit, SamplerError):
        raise
    except BaseException as error:  # a panic in nutpie's Rust is no Exception
        raise SamplerError(f"The {method} sampler stopped: {first_line(error)}") from error


class Nuts:
    def __init__(self, target: Target) -> None:
        # Low-rank adaptation has nothing to learn after a rotation, and is very slow when wide.
        transforms = (target.model.rvs_to_transforms[rv] for rv in target.free)
        self._low_rank = not any(getattr(each, "decorrelates", False) for each in transforms)
        with guarded("nutpie"):
            self._kernel = Kernel(target)
            self._code = native.compile_kernel(self._kernel)

    def run(
        self,
        *,
        draws: int,
        tune: int,
        chains: int,
        seed: int,
        target_accept: float,
        progress: bool = False,
    ) -> Run:
        """Chains on the data that the model holds now, started around its own initial point."""
        centre = self._kernel.centre
        with guarded("nutpie"):
            flat, logp, diverging = native.Running(
                self._code,
                self._kernel.data(),
                lambda seed: centre + np.random.default_rng(seed).uniform(-1, 1, centre.size),
                seed=seed,
                progress=progress,
                low_rank=self._low_rank,
                num_draws=draws,
                num_tune=tune,
                num_chains=chains,
                target_accept=target_accept,
            ).wait()
            points = self._kernel.constrained(flat.reshape(chains * draws, -1))
        values = {name: v.reshape(chains, draws, *v.shape[1:]) for name, v in points.items()}
        return Run(values, diverging > 0, logp)
