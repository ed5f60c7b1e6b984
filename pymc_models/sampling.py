"""MCMC on a model's own density. Nothing here sees a closed form."""

import sys
from functools import cached_property
from typing import Any

import numpy as np
import pymc as pm

from pymc_models.interrupts import interruptible
from pymc_models.nuts import Nuts, Run, guarded
from pymc_models.target import Points, Target

TUNE = 1000


class Sampler:
    """Runs fresh chains on one target, as often as asked."""

    def __init__(self, target: Target, *, progress: bool | None = None) -> None:
        self.target = target
        self.progress = sys.stderr.isatty() if progress is None else progress

    def run(
        self, method: str, *, chains: int, draws: int, seed: int, target_accept: float = 0.8
    ) -> Run:
        """`method` is "nutpie", or one of PyMC's own: "nuts", "slice", "metropolis"."""
        if method == "nutpie":
            return self._nuts.run(
                draws=draws,
                tune=TUNE,
                chains=chains,
                seed=seed,
                target_accept=target_accept,
                progress=self.progress,
            )
        with guarded(method), interruptible():
            trace = self._pymc(method, chains, draws, seed, target_accept)
        values = {name: trace["posterior"][name].values.astype(float) for name in self.target.names}
        if any(value.shape[:2] != (chains, draws) for value in values.values()):
            raise KeyboardInterrupt  # PyMC answers Ctrl-C with a shorter trace
        statistics = trace["sample_stats"]
        return Run(values, statistics["diverging"].values if "diverging" in statistics else None)

    @cached_property
    def _nuts(self) -> Nuts:
        return Nuts(self.target)

    def _pymc(self, method: str, chains: int, draws: int, seed: int, target_accept: float) -> Any:
        view = self.target.view(transformed=True)
        options: dict[str, Any] = {}
        if method == "metropolis":
            options["step"] = pm.Metropolis(model=view)
        elif method == "slice" and view.continuous_value_vars:
            options["step"] = pm.Slice(view.continuous_value_vars, model=view)
        elif view.continuous_value_vars:
            options = {"target_accept": target_accept, "init": "adapt_diag"}
        return pm.sample(
            draws,
            tune=TUNE,
            chains=chains,
            cores=1,  # worker processes would run an unguarded script of the user's again
            model=view,
            nuts_sampler="pymc",
            initvals=self._starts(view, chains, seed),
            random_seed=seed,
            progressbar=self.progress,
            quiet=not self.progress,
            compute_convergence_checks=False,
            **options,
        )

    def _starts(self, view: pm.Model, chains: int, seed: int) -> list[Points]:
        """Scattered starts of finite density, sought ever further from the model's own."""
        rng = np.random.default_rng(seed)
        centre = self.target.start(transformed=True)
        logp = view.compile_logp(mode="FAST_COMPILE")
        starts = []
        for attempt in range(100 * chains):
            width = 1.0 if attempt < 2 * chains else 2 ** rng.uniform(-6, 5)
            point = {
                name: value + (value.dtype.kind == "f") * rng.uniform(-width, width, value.shape)
                for name, value in centre.items()
            }
            point = {name: value.astype(centre[name].dtype) for name, value in point.items()}
            if np.isfinite(logp(point)):
                starts.append(point)
            if len(starts) == chains:
                return starts
        raise ValueError("no start of finite density was found; give the model an initval")
