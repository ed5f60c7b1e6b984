"""After Bayes' rule has failed: look for the one change that would make it hold."""

import warnings
from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy import optimize

from conjucheck.arrays import Array, Points
from conjucheck.checks import gradients, hints, probes
from conjucheck.checks.identity import LogDensity, Probes
from conjucheck.claims.entries import Entry
from conjucheck.claims.laws import Elementwise, Normal
from pymc_models import repairs
from pymc_models.density import LogDensity as ModelDensity
from pymc_models.target import Target

_POINTS = 40
_FLAT = 1e-6  # how constant a mended difference must be, against the unmended one
_SCALES: dict[str, Callable[[float], float]] = {
    "a rate was passed as SciPy's scale, or the reverse": lambda scale: 1 / scale,
    "a variance was passed as SciPy's scale": np.sqrt,
    "a precision was passed as SciPy's scale": lambda scale: scale**-0.5,
}


def suggest(
    target: Target, density: ModelDensity, logq: LogDensity, tried: Probes, entry: Entry | None
) -> str | None:
    """`entry` is the one claim that varies over the first group of `tried`, if there is one."""
    if not (target.model.observed_RVs or target.model.potentials):
        return "The model has no likelihood: nothing in it is observed, so it gives the prior."
    points = probes.take(tried.points, np.flatnonzero(tried.core & (tried.group == 0))[:_POINTS])
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        p, q = density(points), logq(points)
        if not np.isfinite(p - q).all():
            return None
        limit = _FLAT * float(np.ptp(p - q))
        found = [
            *list(_in_the_model(target, points, q, limit))[:1],
            *(_in_the_claim(entry, density, points, p - q, limit) if entry else ()),
        ]
    return " ".join(found) or None


def _in_the_model(target: Target, points: Points, q: Array, limit: float) -> Iterator[str]:
    try:
        for text, p in repairs.mended(target, points):
            if np.ptp(p - q) < limit:
                yield f"Bayes' rule would hold if the model's {text}."
    except Exception:  # a mended graph need not be a valid one, and this is only a hint
        return


def _in_the_claim(
    entry: Entry, density: ModelDensity, points: Points, gap: Array, limit: float
) -> Iterator[str]:
    law, x = entry.at(probes.take(points, slice(1))), points[entry.name]
    law = getattr(law, "laws", [law])[0]
    where = f"At one value of {', '.join(entry.parents)}, " if entry.parents else ""
    if isinstance(law, Elementwise) and law.dimension == 1 and not law.discrete:
        yield from _parameters(law.frozen, x.ravel(), gap, limit, where)
    elif isinstance(law, Normal) and entry.parents:

        def gradient(name: str, varied: Points) -> Array:
            count = len(varied[entry.name])
            return density.gradient(name, probes.take(points, np.zeros(count, dtype=int)) | varied)

        claim = law.at_first_point()
        fit = gradients.posterior(
            gradient, entry.name, entry.shape, claim, np.random.default_rng(0)
        )
        if fit is not None:
            floor = max(fit.rounding, 1e-9)
            mean = f"{fit.mean_error:.2g} sd off" if fit.mean_error > floor else "right"
            sds = f"off by up to {hints.share(fit.sd_error)}" if fit.sd_error > floor else "right"
            yield f"{where}the mean is {mean} and the sds are {sds}."
            if fit.sd_error > floor and (detail := hints.covariance(fit, whole=True)):
                yield detail


def _parameters(frozen: Any, x: Array, gap: Array, limit: float, where: str) -> Iterator[str]:
    """The member of the claim's own family, if any, that the model's posterior is."""
    shapes = (frozen.dist.shapes or "").replace(",", " ").split()
    given = {"loc": 0.0, "scale": 1.0} | dict(
        zip([*shapes, "loc", "scale"], frozen.args, strict=False)
    )
    claimed = {name: float(np.ravel(value)[0]) for name, value in (given | frozen.kwds).items()}
    target = gap + frozen.dist.logpdf(x, **claimed)
    bounded = np.isfinite(frozen.support()).any()
    free = [*shapes, "scale", *([] if bounded else ["loc"])]

    def member(step: Array, start: dict[str, float], moved: tuple[str, ...]) -> dict[str, float]:
        return start | {
            name: start[name] + s * start["scale"] if name == "loc" else start[name] * np.exp(s)
            for name, s in zip(moved, step, strict=True)
        }

    def misfit(step: Array, start: dict[str, float], moved: tuple[str, ...]) -> Array:
        difference = target - frozen.dist.logpdf(x, **member(step, start, moved))
        return np.asarray(np.nan_to_num(difference - difference.mean(), nan=1e6))

    # SciPy's second positional argument is a shift, which people often give a rate or a scale.
    starts = (claimed, claimed | {"loc": 0.0})[: 1 + (bounded and claimed["loc"] != 0)]
    # The fewest first: some parameters, such as a Pareto's scale, change only the constant.
    subsets = [each for size in range(len(free)) for each in combinations(free, size + 1)]
    for start, moved in product(starts, subsets):
        step = optimize.least_squares(
            misfit, np.zeros(len(moved)), args=(start, moved), xtol=1e-14, ftol=1e-14, gtol=None
        ).x
        right = member(step, start, moved)
        if np.abs(misfit(step, start, moved)).max() > limit:
            continue
        changed = [n for n in right if not np.isclose(right[n], claimed[n], rtol=1e-5, atol=0)]
        if changed:
            text = ", ".join(f"{n} = {right[n]:.6g} in place of {claimed[n]:.6g}" for n in changed)
            lead = f"{where}the" if where else "The"
            yield f"{lead} model's posterior is the claimed {frozen.dist.name} with {text}."
        for slip, meant in _SCALES.items():
            if "scale" in changed and np.isclose(
                right["scale"], meant(claimed["scale"]), rtol=1e-5
            ):
                yield f"It looks as if {slip}."
        return
