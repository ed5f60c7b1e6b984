"""Leave-one-out beside one fit: `python -m tests.benchmarks.leave_one_out`."""

import timeit
from functools import partial

import numpy as np

from analytic import Gaussian, cross_validation, regression, unknown_noise


def random(N, M):
    rng = np.random.default_rng(0)
    Phi = rng.normal(size=(N, M))
    return Phi, Phi @ rng.normal(size=M) + rng.normal(size=N)


def known(M):
    return {"prior": Gaussian.isotropic(size=M, precision=2.0), "noise_precision": 25.0}


def leave_one_out():
    for M in (5, 20, 50):
        data = random(100_000, M)
        for family, options in ((regression, known(M)), (unknown_noise, {"prior": "reference"})):
            calls = [
                partial(f, *data, **options)
                for f in (family.posterior, cross_validation.leave_one_out)
            ]
            # In turn, so that a busy spell slows both alike.
            fit, loo = np.min([[timeit.timeit(f, number=1) for f in calls] for _ in range(40)], 0)
            print(
                f"{family.__name__}, 100,000 x {M}: fit {fit * 1e3:.3g} ms, "
                f"leave-one-out {loo * 1e3:.3g} ms, {loo / fit:.1f} fits"
            )


if __name__ == "__main__":
    leave_one_out()
