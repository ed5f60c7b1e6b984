"""The options of a comparison."""

import secrets
from dataclasses import dataclass
from numbers import Integral, Real
from os import PathLike
from typing import Any, TypedDict

from conjucheck.errors import InputError, unknown

SAMPLERS = ("nutpie", "nuts", "slice", "metropolis")
FINEST = 0.005  # some millions of draws


class Options(TypedDict, total=False):
    """The keyword options of every comparison; see `compare`."""

    seed: int | None
    false_alarm: float | None
    resolution: float | None
    sampler: str | None
    exact_only: bool
    loo: bool
    evidence: bool
    save_trace: str | PathLike[str] | None


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int
    false_alarm: float
    resolution: float
    sampler: str | None  # None: nutpie, and the slice sampler where NUTS cannot cope
    exact_only: bool
    loo: bool
    evidence: bool
    save_trace: str | PathLike[str] | None = None

    def stated(self) -> dict[str, Any]:
        """Those that a report lists beside its seed."""
        return {k: v for k, v in vars(self).items() if k not in ("seed", "save_trace")}

    @classmethod
    def of(
        cls,
        *,
        finished: bool = False,
        seed: int | None = 0,
        false_alarm: float | None = None,
        resolution: float | None = None,
        sampler: str | None = None,
        exact_only: bool = False,
        loo: bool = False,
        evidence: bool = False,
        save_trace: str | PathLike[str] | None = None,
    ) -> "Settings":
        """Check the options and fill in defaults, which are looser for a `finished` trace."""
        if sampler is not None and str(sampler).lower() not in SAMPLERS:
            raise unknown("sampler", sampler, SAMPLERS)
        if exact_only and evidence:
            raise InputError("evidence runs a sampler, so it cannot go with exact_only.")
        if save_trace is not None and (exact_only or finished):
            raise InputError("save_trace has no draws to keep under exact_only or a given trace.")
        if false_alarm is None:
            false_alarm = 1e-3 if finished else 1e-6
        if resolution is None:
            resolution = 0.3 if finished else 0.05
        return cls(
            seed=checked_seed(seed),
            false_alarm=within("false_alarm", false_alarm, 1e-15, 0.5),
            resolution=within("resolution", resolution, FINEST, 1.0),
            sampler=None if sampler is None else sampler.lower(),
            exact_only=bool(exact_only),
            loo=bool(loo),
            evidence=bool(evidence),
            save_trace=save_trace,
        )


def checked_seed(seed: object) -> int:
    """The seed, or a fresh one for None."""
    if seed is None:
        return secrets.randbits(32)
    if not isinstance(seed, Integral) or not 0 <= int(seed) < 2**63:
        raise InputError(f"seed must be a whole number from 0 to 2**63 - 1; got {seed!r}.")
    return int(seed)


def checked_evidence(value: object) -> float | None:
    return None if value is None else within("log_evidence", value, -1e300, 1e300)


def within(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}; got {value!r}.")
    return float(value)
