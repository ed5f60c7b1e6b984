"""The speed tables of the manual: `python -m tests.benchmarks.closed_forms`."""

import timeit
from functools import partial

import numpy as np

from analytic import Gaussian, cross_validation, regression, unknown_noise
from tests.analytic import problems


def best(function):
    """The shortest of several runs, which is the one least disturbed by other work."""
    once = timeit.timeit(function, number=1)
    return min(timeit.repeat(function, number=1, repeat=int(np.clip(1 / once, 3, 200))))


def random(N, M, offset=0.0):
    rng = np.random.default_rng(0)
    Phi = offset + rng.normal(size=(N, M))
    return Phi, Phi @ rng.normal(size=M) + rng.normal(size=N)


def known(M, alpha=2.0):
    return {"prior": Gaussian.isotropic(size=M, precision=alpha), "noise_precision": 25.0}


def fits():
    for name, data, options in (
        ("25 x 10", partial(random, 25, 10), known(10)),
        ("50 x 13, a polynomial", lambda: problems.polynomial(50)[:2], known(13, 1e-6)),
        ("1,000,000 x 50", partial(random, 1_000_000, 50), known(50)),
        ("100,000 x 50, off centre", partial(random, 100_000, 50, 1000.0), known(50)),
    ):
        seconds = best(partial(regression.posterior, *data(), **options))
        print(f"posterior, {name}: {seconds * 1e3:.3g} ms")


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
    fits()
    leave_one_out()
