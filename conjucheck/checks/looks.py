"""One look at a set of draws, and the sequence of looks where we run the sampler."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, comb, prod, sqrt

import numpy as np

from conjucheck.arrays import Array
from conjucheck.checks import budget, health, statistical
from conjucheck.checks.budget import Test
from conjucheck.checks.health import Health
from conjucheck.checks.subjects import Subject
from conjucheck.claims.draws import Draws
from conjucheck.results import Resolution, Verdict
from conjucheck.settings import Settings
from pymc_models import SamplerError

MOST_RUNS = 5
MOST_DRAWS = 100_000  # in each chain, or four times the first run's if that is more
MOST_VALUES = 60_000_000  # draws times coordinates, in one run
_CHAINS, _MOST_CHAINS = 4, 12
# What a draw of NUTS is worth, roughly. Only in several dimensions are its means antithetic.
_EFFICIENCY, _EFFICIENCY_IN_FEW, _FEW = 0.7, 0.35, 4
_PILOT = 2_000

# (method, chains, draws in each, seed, target acceptance) -> draws
type Source = Callable[[str, int, int, int, float], Draws]


@dataclass(frozen=True)
class Look:
    draws: Draws
    health: Health
    tests: Sequence[Test]
    resolution: Resolution
    wanted: float
    scores: Mapping[Subject, Array] = field(default_factory=dict)
    sampler: str | None = None
    runs: int = 1
    confirmed: bool = True  # False for a rejection that could not be retested

    @property
    def reached(self) -> float:
        return max(self.resolution.mean or np.inf, self.resolution.sd or np.inf)

    @property
    def rejects(self) -> bool:
        return not self.health.faults and any(test.rejected for test in self.tests)

    def verdict_on(self, tests: Sequence[Test]) -> Verdict:
        if self.health.faults:
            return "inconclusive"
        if any(test.rejected for test in tests):
            return "disagrees" if self.confirmed else "inconclusive"
        return "agrees" if self.reached <= self.wanted else "inconclusive"

    @property
    def verdict(self) -> Verdict:
        return self.verdict_on(self.tests)


def look(
    subjects: Sequence[Subject],
    draws: Draws,
    *,
    level: float,
    wanted: float,
    rng: np.random.Generator,
) -> Look:
    """Right claims and draws are rejected with probability at most `level`."""
    predictions = {s.name for s in subjects if s.role == "predictive"}
    claimed = [s.name for s in subjects if s.role != "predictive"]
    others = [name for name in draws.values if name not in predictions] or list(predictions)
    state = health.examine(draws, claimed, others)
    tests, scores = statistical.run(subjects, draws, rng) if state.usable else ([], {})
    if tests:
        state = health.with_tests(state, tests)
    if not state.usable:
        return Look(draws, state, [], Resolution(), wanted)
    budget.spend(tests, level)
    return Look(draws, state, tests, budget.resolution(tests), wanted, scores)


def retest_level(false_alarm: float) -> float:
    """A false alarm needs two of at most MOST_RUNS independent runs to reject."""
    return sqrt(false_alarm / comb(MOST_RUNS, 2))


def sequential(
    subjects: Sequence[Subject],
    source: Source,
    settings: Settings,
    rng: np.random.Generator,
    *,
    first_method: str = "nutpie",
    width: int = 0,
    decided: bool = False,
) -> Look:
    """Run fresh chains until they agree, are rejected twice, or reach the limit.

    `width` counts the model's coordinates. `decided` says that the exact route has already
    failed, so one run, to fill the table, is enough.
    """
    level = settings.false_alarm if decided else retest_level(settings.false_alarm)
    size = sum(prod(subject.entry.shape) for subject in subjects)
    first = budget.draws_needed(settings.resolution, level, size) / _CHAINS
    first = max(first / (_EFFICIENCY_IN_FEW if 0 < width <= _FEW else _EFFICIENCY), 1000)
    limit = min(max(MOST_DRAWS, 4 * first), max(MOST_VALUES / _CHAINS / max(size, width), 1000))
    method, accept = settings.sampler or first_method, 0.8
    # PyMC's own samplers are slow, and their efficiency is anyone's guess.
    count = first if method == "nutpie" else min(first, _PILOT)
    rejected = False
    crashes: list[str] = []
    kept, more = None, _CHAINS  # draws to which the next run adds, and its number of chains
    for runs in range(1, MOST_RUNS + 1):
        length = 100 * ceil(min(count, limit) / 100)
        try:
            draws = source(method, more, length, int(rng.integers(2**31)), accept)
        except SamplerError as error:
            crashes.append(str(error))
            if settings.sampler or method == "slice" or runs == MOST_RUNS:
                raise SamplerError(" ".join(f"{text.rstrip('.')}." for text in crashes)) from error
            kept, more = None, _CHAINS
            method, count = "slice", min(first, _PILOT)  # it needs no gradient
            continue
        draws, kept, more = kept.beside(draws) if kept else draws, None, _CHAINS
        seen = look(subjects, draws, level=level, wanted=settings.resolution, rng=rng)
        seen = replace(seen, sampler=method, runs=runs, confirmed=decided or rejected)
        if seen.verdict != "inconclusive" or (decided and not draws.divergences):
            break
        if seen.rejects:
            rejected, count = True, 2 * length * draws.layout[0] / _CHAINS
        elif draws.divergences:
            # Smaller steps cure a few divergences. Many mean a wall, which NUTS cannot follow.
            hopeless = accept > 0.9 or draws.divergences > 0.02 * _CHAINS * length
            if hopeless and settings.sampler is None:
                method, count = "slice", min(first, _PILOT)
            elif accept > 0.98:
                break
            accept = 0.95 if accept < 0.9 else 0.99
        elif not seen.health.faults and (total := draws.layout[0] * _growth(seen)) <= min(
            _MOST_CHAINS, _CHAINS * limit / length
        ):
            # Nearly there. Draws that rejected nothing can be kept without spending the budget.
            kept, more = draws, 2 * ceil((total - draws.layout[0]) / 2)
        else:
            count = length * _growth(seen) * draws.layout[0] / _CHAINS
            if length >= limit or (runs > 1 and count > 4 * limit):
                break
            # An ESS from a short, sick run says little: see what a longer one does first.
            if count > 4 * limit:
                count = 4 * length
    return seen


def _growth(seen: Look) -> float:
    """By what factor the chains must grow to be healthy and to reach the resolution."""
    if not seen.health.usable:
        return 1.0
    short = 1.25 * (seen.reached / seen.wanted) ** 2
    return max(short, 4.0) if seen.health.faults else short
