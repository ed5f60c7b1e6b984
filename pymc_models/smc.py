"""PyMC's sequential Monte Carlo, for its estimate of the evidence."""

import logging
import sys

import numpy as np
import pymc as pm

from pymc_models.inputs import Array
from pymc_models.nuts import guarded
from pymc_models.target import Target


def log_evidences(target: Target, *, particles: int, chains: int, seed: int) -> Array:
    """One estimate of log p(data) from each of some independent chains."""
    logger = logging.getLogger("pymc")
    level = logger.level
    logger.setLevel(logging.ERROR)  # sample_smc has no `quiet`
    try:
        with guarded("SMC"):
            trace = pm.sample_smc(
                particles,
                model=target.view(transformed=True),
                chains=chains,
                cores=1,
                random_seed=seed,
                progressbar=sys.stderr.isatty(),
                compute_convergence_checks=False,
            )
    finally:
        logger.setLevel(level)
    # A chain has one entry for each of its stages, all NaN but the last; chains differ in length.
    stages = trace["sample_stats"]["log_marginal_likelihood"].values.ravel()
    flat = np.concatenate([np.ravel(np.asarray(entry, dtype=float)) for entry in stages])
    return flat[~np.isnan(flat)]
