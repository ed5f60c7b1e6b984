"""A counted share, its exact interval, and the binomial test of a stated rate."""

from collections.abc import Iterable
from dataclasses import dataclass

from scipy import stats

# The most that one finding of a study disagrees where all is as stated.
OWN_LEVEL = 1e-3


@dataclass(frozen=True)
class Rate:
    count: int
    runs: int

    @classmethod
    def of(cls, events: Iterable[object]) -> "Rate":
        seen = [bool(event) for event in events]
        return cls(sum(seen), len(seen))

    @property
    def share(self) -> float | None:
        return self.count / self.runs if self.runs else None

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's, at 95%."""
        if not self.runs:
            return 0.0, 1.0
        low, high = stats.binomtest(self.count, self.runs).proportion_ci()
        return float(low), float(high)

    @property
    def cell(self) -> tuple[float, float, float] | None:
        """For a `Table`: the share and its interval."""
        return (self.count / self.runs, *self.interval) if self.runs else None

    def exceeds(self, stated: float, tests: int = 1) -> bool:
        """Whether the true rate is above `stated`, as one of `tests` that share OWN_LEVEL."""
        return bool(stats.binom.sf(self.count - 1, self.runs, stated) <= OWN_LEVEL / tests)

    def __str__(self) -> str:
        low, high = (f"{100 * end:.3g}%" for end in self.interval)
        return f"{self.count:,} of {self.runs:,} (95% interval {low} to {high})"
