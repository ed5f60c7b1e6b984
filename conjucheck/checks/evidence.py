"""The claimed log evidence against PyMC's SMC estimate, whose error comes from its chains."""

from math import sqrt

import numpy as np
from scipy import special

from conjucheck.checks.budget import POWER_Z
from conjucheck.results import Finding, Outcome, Row, finite
from conjucheck.verdict import blame_after
from pymc_models import smc
from pymc_models.target import Target

CHAINS = 10
PARTICLES = 1000
COARSEST = 1.0  # nats; a run that could miss more is inconclusive
_RUNS = 3  # each with twice the particles of the last; a false alarm needs two to reject


def against_smc(
    target: Target, claimed: float, exact: Outcome, false_alarm: float, rng: np.random.Generator
) -> Finding:
    """`exact` is what the exact route found on the same claim."""
    limit = float(-special.stdtrit(CHAINS - 1, sqrt(false_alarm / _RUNS) / 2))
    rejections = 0
    for run in range(_RUNS):
        particles = PARTICLES * 2**run
        logs = smc.log_evidences(
            target, particles=particles, chains=CHAINS, seed=int(rng.integers(2**31))
        )
        # SMC is unbiased for the evidence, not for its logarithm.
        estimate = float(special.logsumexp(logs) - np.log(CHAINS))
        error = float(np.std(logs, ddof=1) / sqrt(CHAINS))
        z, reach = (estimate - claimed) / error, (limit + POWER_Z) * error
        healthy = len(logs) == CHAINS and 0 < reach <= COARSEST
        rejected = healthy and abs(z) > limit
        rejections += rejected
        if rejections == 2 or (healthy and not rejected):
            break
    verdict: Outcome = "inconclusive"
    message = f"SMC, in {CHAINS} chains of {particles:,} particles, "
    if rejections == 2:
        verdict, message = "disagrees", message + f"rejects it twice (t = {z:.1f})."
    elif healthy and not rejected:
        verdict, message = (
            "agrees",
            message + f"matches it, and would catch an error of {reach:.2g}.",
        )
    else:
        message += "rejects it once." if rejected else f"resolves only {reach:.2g} nats."
    row = Row(
        label="log_evidence",
        closed_form=claimed,
        mcmc=finite(estimate),
        mcse=finite(error),
        z=finite(z),
        rejected=rejected,
    )
    return Finding(
        quantity="log_evidence",
        verdict=verdict,
        route="statistical",
        message=message,
        blame=blame_after(exact) if verdict == "disagrees" else None,
        rows=(row,),
    )
