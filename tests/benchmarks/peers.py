"""Each job beside its peer, on fresh inputs: `make bench`, or `make bench ONLY=fits`."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from analytic import Gaussian, regression
from conjucheck.families.regression import curves
from tests.benchmarks.measuring import COMMAND, Cost, call, in_turn, process

HERE, RNG = Path(__file__).parent, np.random.default_rng()
SMALL, LARGE = (25, 10), (20_000, 20)


def data(N, M):
    """PRML's figure 3.8, or a larger problem with independent columns."""
    if (N, M) == SMALL:
        x = RNG.random(N)
        return {"Phi": curves.BUMPS(x), "t": curves.sine(x) + RNG.normal(0, 0.2, N)}
    Phi = RNG.normal(size=(N, M))
    return {"Phi": Phi, "t": Phi @ RNG.normal(0, 0.7, M) + RNG.normal(0, 0.2, N)}


def show(work, ours, peer, name="the script"):
    def cost(each):
        time = f"{each.seconds:.3g} s" if each.seconds >= 1 else f"{each.seconds * 1e3:.3g} ms"
        return time + (f", {each.megabytes:,.0f} MB" if each.megabytes >= 1 else "")

    ratio = f"{ours.seconds / peer.seconds:.2g}, or {peer.seconds / ours.seconds:.1f} times as fast"
    print(f"| {work} | {cost(ours)} | {name}: {cost(peer)} | {ratio} |", flush=True)


def saved(folder, size):
    """The same data for the scripts and for the command."""
    arrays = data(*size)
    np.savez(folder / "data.npz", **arrays)
    header = ",".join(["t", *(f"x{j}" for j in range(size[1]))])
    table = np.column_stack([arrays["t"], arrays["Phi"]])
    np.savetxt(folder / "data.csv", table, delimiter=",", header=header, comments="")
    model = ("--formula", "t ~ 0 + .", "--prior-precision", 2, "--noise-precision", 25)
    return folder / "data.npz", (folder / "data.csv", *model)


def draws_for(resolution, ess_of_1000):
    """Chains long enough for the script's worst mean to reach what conjucheck's do."""
    limit, power = 4.8, 2.5  # z, as in a default report
    return int(1000 * ((limit + power) / resolution) ** 2 / ess_of_1000)


def script(path, draws=1000, **options):
    return process(sys.executable, HERE / "handwritten.py", path, draws, **options)


def compare(*words, **options):
    return process(*COMMAND, "compare", *words, "--json", "--seed", RNG.integers(10**6), **options)


def processes(folder):
    for size in (SMALL, LARGE):
        path, words = saved(folder, size)
        words, name = (("sinusoid",), "sinusoid") if size == SMALL else (words, "DATA")
        jobs = {
            f"`compare {name} --json`": partial(compare, *words),
            f"`compare {name} --exact-only`": partial(compare, *words, "--exact-only"),
            "`conjucheck.compare` in a script": partial(
                process, sys.executable, HERE / "ours.py", path, 0.05
            ),
        }
        in_turn(partial(script, path), *jobs.values(), repeats=1)  # fills the caches
        peer, *ours = in_turn(partial(script, path), *jobs.values())
        for work, cost in zip(jobs, ours, strict=True):
            show(f"{work}, {size[0]:,} x {size[1]}", cost, peer)
        cold = partial(compare, *words, cold=True), partial(script, path, cold=True)
        show(f"`compare {name} --json`, empty caches", *in_turn(*cold, repeats=3))


def fine(folder):
    path, _ = saved(folder, SMALL)
    ess = np.median([float(script(path).output.split()[0]) for _ in range(3)])
    peer = script(path, draws_for(0.01, ess))
    show("`compare sinusoid --resolution 0.01`", compare("sinusoid", "--resolution", 0.01), peer)
    show("The same in a script", process(sys.executable, HERE / "ours.py", path, 0.01), peer)


def timed(work):
    start = time.perf_counter()
    work()
    return Cost(time.perf_counter() - start, 0)


def suite(folder):
    from tests.benchmarks import handwritten, ours

    for size, count in ((SMALL, 50), (LARGE, 3)):
        problems = [data(*size) for _ in range(count)]
        draws = draws_for(0.05, np.median([handwritten.body(**p)[0] for p in problems[:3]]))
        mine = theirs = 0
        for problem in problems:
            mine += timed(partial(ours.body, **problem)).seconds
            theirs += timed(partial(handwritten.body, **problem, draws=draws)).seconds
        work = f"{count} comparisons in one process, {size[0]:,} x {size[1]}"
        show(work, Cost(mine, 0), Cost(theirs, 0), "the script's body")


def calibration(folder):
    import simuk

    import conjucheck
    from tests.benchmarks.handwritten import model_of

    for size, runs, theirs in ((SMALL, 1000, 10), ((1000, 20), 1000, 10)):
        model = model_of(**data(*size))
        ours = timed(partial(conjucheck.calibrate, model, runs=runs, seed=None))
        quiet = {"chains": 1, "nuts_sampler": "nutpie", "quiet": True}
        peer = simuk.SBC(model, num_simulations=theirs, sample_kwargs=quiet, progress_bar=False)
        peer = Cost(timed(peer.run_simulations).seconds / theirs, 0)
        work = f"One replicate of simulation-based calibration, {size[0]:,} x {size[1]}"
        show(work, Cost(ours.seconds / runs, 0), peer, "simuk")


def fits(folder):
    import statsmodels.api as sm
    from bayesianbandits import NormalRegressor
    from conjugate.distributions import NormalInverseGamma
    from conjugate.models import linear_regression
    from sklearn.linear_model import BayesianRidge, Ridge

    for N, M in (SMALL, (1000, 20), (20_000, 1000), (1_000_000, 50)):
        Phi, t = data(N, M).values()
        known = {"prior": Gaussian.isotropic(size=M, precision=2.0), "noise_precision": 25.0}
        theirs = NormalInverseGamma(mu=np.zeros(M), delta_inverse=np.eye(M), alpha=1, beta=1)
        jobs = {
            "BayesianRidge": partial(BayesianRidge(fit_intercept=False).fit, Phi, t),
            "Ridge": partial(Ridge(alpha=2 / 25, fit_intercept=False).fit, Phi, t),
            "bayesianbandits": partial(NormalRegressor(2.0, 25.0).fit, Phi, t),
            "conjugate-models": partial(linear_regression, X=Phi, y=t, prior=theirs),
            "statsmodels": lambda: sm.OLS(t, Phi).fit().cov_params(),  # noqa: B023
        }
        ours = call(partial(regression.posterior, Phi, t, **known))
        costs = {name: call(job) for name, job in jobs.items()}
        for name in dict.fromkeys([*["BayesianRidge"] * (N < 10**6), min(costs, key=costs.get)]):
            show(f"`regression.posterior`, {N:,} x {M:,}", ours, costs[name], name)
    for M in (50, 500):
        Phi, t = data(4 * M, M).values()
        prior = Gaussian.isotropic(size=M, precision=2.0)
        prior = regression.posterior(Phi[1:], t[1:], prior=prior, noise_precision=25.0)
        ours = call(partial(regression.update, prior, Phi[0], t[0], noise_precision=25.0))
        peer = call(partial(NormalRegressor(2.0, 25.0).fit(Phi, t).partial_fit, Phi[:1], t[:1]))
        show(f"One-point update, M = {M}", ours, peer, "bayesianbandits")


def start(folder):
    bare = partial(process, sys.executable, "-c", "pass")
    costs = in_turn(partial(process, *COMMAND, "--help"), bare)
    # A child's peak memory is never less than this process's own.
    show("`conjucheck --help`", *(Cost(cost.seconds, 0) for cost in costs), "bare Python")
    plain, page = in_turn(compare, partial(compare, "--report", folder / "report.html"))
    size = (folder / "report.html").stat().st_size / 1000
    show(f"`compare --report` of {size:.0f} kB", page, plain, "without it")


PARTS = {part.__name__: part for part in (processes, fine, start, fits, suite, calibration)}

if __name__ == "__main__":
    print("| Work | conjucheck | Peer | Share of the peer's time |\n|---|---|---|---|")
    for name in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](Path(scratch))
