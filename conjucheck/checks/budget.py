"""One false-alarm budget for all the tests of a report, and the resolution that it leaves."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Literal

import numpy as np
from scipy import special

from conjucheck.arrays import Array
from conjucheck.checks.subjects import Subject
from conjucheck.results import Resolution

type Kind = Literal["mean", "variance", "cross", "radius", "shape", "dependence"]

# An ESS is itself an estimate, with a relative variance of about 2 / dof for dof = ESS / 8.
_ESS_PER_DOF = 8
# The tests' laws are approximate. Spending this share keeps measured rates under the budget.
_SPENT = 0.6
# 99% power is z = 2.33; the rest allows for the noise in the ESS.
POWER_Z = 2.5


@dataclass(kw_only=True, eq=False)
class Test:
    """The average of one series over the draws, against what the claim implies."""

    __test__ = False

    subject: Subject
    kind: Kind
    raw: bool  # on a coordinate's own scores, not the whitened ones
    index: tuple[int, ...]
    error: float  # the average minus its expectation
    z: float
    ess: float
    detail: str = ""
    weight: float = 1.0  # how many tests it stands for; a screened one, for those left out too
    limit: float = np.inf

    @property
    def rejected(self) -> bool:
        return not abs(self.z) <= self.limit


def z_score(error: Array, variance: Array | float, skew: Array | float, ess: Array) -> Array:
    """An average's error as a standard normal, allowing for the skew of the series.

    This is Wilson and Hilferty's cube root; for a variance it gives the chi-square law.
    """
    t, g = error * np.sqrt(ess / variance), skew / np.sqrt(ess)
    root = np.cbrt(1 + g * t / 2)
    return np.asarray(3 * t / (root**2 + root + 1) + g / 6)


def spend(tests: Sequence[Test], level: float) -> None:
    """Set each test's limit (Bonferroni). The kinds share alike, so many pairs dilute no mean."""
    totals: defaultdict[Kind, float] = defaultdict(float)
    for test in tests:
        totals[test.kind] += test.weight
    shares = np.array([_SPENT * level / len(totals) / totals[test.kind] for test in tests])
    dof = np.array([test.ess for test in tests]) / _ESS_PER_DOF
    for test, limit in zip(tests, -special.stdtrit(dof, shares / 2), strict=True):
        test.limit = float(limit)


def resolution(tests: Sequence[Test]) -> Resolution:
    """The smallest errors that every coordinate's test catches 99 times in 100."""

    def reach(test: Test) -> float:
        return (test.limit + POWER_Z) / sqrt(test.ess)

    def sd_reach(test: Test) -> float:
        # An sd that is too high is the harder one to see.
        step = sqrt(2 / (9 * test.ess))
        ratio = (1 + test.limit * step) / max(1 - POWER_Z * step, 1e-3)
        law = test.subject.entry.law
        margins = law.margins if law else None
        return float(ratio**1.5 - 1) / (margins.sensitivity if margins else 1.0)

    pairs = [t for t in tests if t.kind == "cross" and not t.raw]
    return Resolution(
        mean=max(reach(test) for test in tests if test.kind == "mean"),
        sd=max(sd_reach(test) for test in tests if test.kind == "variance"),
        correlation=max(map(reach, pairs), default=None),
    )


def draws_needed(wanted: float, level: float, coordinates: int) -> float:
    """About how many independent draws resolve `wanted`, before any have been seen."""
    limit = -special.ndtri(_SPENT * level / 5 / (2 * coordinates) / 2)
    return float((limit + POWER_Z) / wanted) ** 2
