"""What a disagreement looks like. A named cause is offered only where the numbers fit it."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, stats

from analytic import Gaussian
from conjucheck.arrays import Array
from conjucheck.checks.budget import Test
from conjucheck.checks.gradients import Fit
from conjucheck.checks.subjects import Subject
from conjucheck.claims.draws import Draws
from conjucheck.claims.laws import Normal


def share(fraction: float) -> str:
    if fraction >= 1:
        return f"a factor of {1 + fraction:.3g}"
    return f"{100 * fraction:.2g}%" if fraction >= 1e-4 else f"{fraction:.1e} of themselves"


def small_error(size: float) -> str | None:
    if not 0 < size < 1e-4:
        return None
    return (
        "The difference is too small for any sampler to see. Look for a rounded constant, "
        "single precision, added jitter, or the inverse of an ill-conditioned matrix."
    )


def mean(fit: Fit) -> str | None:
    """On a claimed mean that is not the model's."""
    claimed, true = fit.claim.mean, fit.mean
    off = np.abs(claimed - true) / np.sqrt(np.diag(fit.covariance))
    factor = claimed @ true / (true @ true) if true.any() else 0.0
    if len(off) > 1 and np.allclose(claimed, factor * true, rtol=1e-6, atol=0):
        return f"The claimed mean is {factor:.6g} times the model's."
    if len(off) > 1 and np.sort(off)[-2] < 1e-6 * off.max():
        return f"Only coordinate {off.argmax()} is off."
    return None


def covariance(fit: Fit, *, whole: bool) -> str | None:
    """On a claimed covariance, or unless `whole` its diagonal, that is not the model's."""
    claimed, true = fit.claim.variance, np.diag(fit.covariance)
    ratios = fit.sd_ratios**-2 if whole else claimed / true
    if len(ratios) > 1 and np.ptp(ratios) < 1e-6 * ratios.max():
        size = "large" if ratios[0] > 1 else "small"
        return f"The claimed variances are {max(ratios[0], 1 / ratios[0]):.6g} times too {size}."
    if whole:
        if np.allclose(claimed, true, rtol=1e-6, atol=0):
            return "The marginals are right and the dependence between them is wrong."
        return _rearranged(fit.claim, fit.covariance, 1e-6, "model's")
    gap = true - claimed
    if len(gap) > 1 and np.ptp(gap) < 1e-6 * np.abs(gap).max() + 1e-9 * true.max():
        cause = ", as if the noise variance 1 / beta were left out" if gap.min() > 0 else ""
        size = "small" if gap.min() > 0 else "large"
        return f"Every claimed variance is too {size} by {abs(gap[true.argmin()]):.6g}{cause}."
    if np.allclose(claimed**2, true, rtol=1e-6, atol=0):
        return "The claimed variance is the model's sd: a root too many."
    if np.allclose(claimed, true**2, rtol=1e-6, atol=0):
        return "The claimed sd is the model's variance: a root is missing."
    return None


def _rearranged(claim: Gaussian, other: Array, tolerance: float, whose: str) -> str | None:
    """Name a covariance that is the claim's, inverted or factored the wrong way round."""

    def distance(matrix: Array) -> float:
        return float(np.abs(np.log(linalg.eigvalsh(matrix, other))).max())

    try:
        L, R = np.linalg.cholesky(claim.covariance), claim.precision_factor
        transposed = "is what a Cholesky factor that is not transposed would give"
        candidates = [
            (claim.precision, "is the claim's inverse: a precision was taken for a covariance"),
            (L.T @ L, transposed),
            (np.linalg.inv(R @ R.T), transposed),
        ]
        with np.errstate(all="ignore"):
            if distance(claim.covariance) > 2 * tolerance:
                for matrix, text in candidates:
                    if distance(matrix) < tolerance:
                        return f"The {whose} covariance {text}."
    except np.linalg.LinAlgError:  # singular to rounding, so nothing can be told
        pass
    return None


def from_draws(
    subject: Subject, own: Sequence[Test], every: Sequence[Test], draws: Draws, prior: Array | None
) -> str | None:
    """Describe the rejected among `own`, in the light of `every` test of the same subject."""
    kinds = {test.kind for test in own if test.rejected}
    if any(test.detail == "support" for test in own):
        return "The supports differ."
    if prior is not None and _like_the_prior(draws.flat()[subject.name], prior, every):
        return "The draws follow the prior, as if the sampler had left out the likelihood."
    if _mostly_shape(every):
        return (
            "The mean and the variance are about right and the shape is not: the tails are wrong."
        )
    if "mean" in kinds:
        return _means(subject, [test for test in own if test.kind == "mean"])
    if kinds & {"variance", "cross", "radius"}:
        return _spreads(subject, every, draws)
    if "dependence" in kinds:
        other = next(test.detail for test in own if test.rejected and test.kind == "dependence")
        return f"The draws of {subject.name} depend on {other} in a way that the claim does not."
    return "The mean and the variance pass and the shape does not: the tails are wrong."


def _mostly_shape(tests: Sequence[Test]) -> bool:
    """Heavy tails make a variance noisier than its test allows for, so it may fail as well."""
    shape = max(abs(test.z) for test in tests if test.kind == "shape")
    return shape > 2 * max(abs(test.z) for test in tests if test.kind != "shape")


def _like_the_prior(x: Array, prior: Array, tests: Sequence[Test]) -> bool:
    far = any(abs(test.error) > 1 for test in tests if test.kind in ("mean", "variance"))
    pairs = zip(*(values.reshape(len(values), -1).T for values in (x, prior)), strict=True)
    return far and all(stats.ks_2samp(a, b, method="asymp").statistic < 0.1 for a, b in pairs)


def _means(subject: Subject, tests: Sequence[Test]) -> str | None:
    raw = [test for test in tests if test.raw]
    off = [test for test in raw if test.rejected]
    if len(off) == 1 and len(raw) > 1:
        label = subject.labels()[off[0].index[0]]
        return f"One coordinate's mean is off: that of {label}, by {off[0].error:+.2g} sd."
    if raw and not off:
        return "Each coordinate's mean passes; the error lies along a narrow direction."
    return None


def _spreads(subject: Subject, tests: Sequence[Test], draws: Draws) -> str | None:
    variances = [test for test in tests if test.kind == "variance"]
    raw = [test for test in variances if test.raw]
    ess = min(test.ess for test in variances)
    law = subject.entry.law
    if isinstance(law, Normal) and law.dimension > 1:
        x = draws.flat()[subject.name].reshape(-1, law.dimension)
        noise = (2 * np.sqrt(law.dimension) + 4) / np.sqrt(ess)
        if named := _rearranged(law.gaussian, np.cov(x.T), noise, "draws'"):
            return named
    ratios = np.array([1 + test.error for test in variances])
    common = ratios.mean()
    cross = any(test.rejected for test in tests if test.kind == "cross" and not test.raw)
    if np.abs(ratios - common).max() < 4.5 * common * np.sqrt(2 / ess) and not (
        cross and common < 2
    ):
        change = np.sqrt(common) - 1
        size = "larger" if change > 0 else "smaller"
        return f"The draws' sds are all {size} than claimed, by about {share(abs(change))}."
    if raw and not any(test.rejected for test in raw):
        return "The marginals are right and the dependence between them is wrong."
    return None
