"""One comparison, as a user or a family states it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from conjucheck.arrays import Array


@dataclass(frozen=True, kw_only=True)
class Curve:
    """What it takes to draw a predictive along one input."""

    variable: str
    x_new: Array  # the inputs of that variable's coordinates
    x: Array  # a finer grid
    predictive: Any  # the claim on the finer grid
    x_data: Array
    t_data: Array


@dataclass(frozen=True, kw_only=True)
class Case:
    """Claims map a variable's name to a distribution, or to a function of other variables."""

    title: str = "Claimed posterior"
    description: str = ""
    model: Any = None
    posterior: Mapping[str, Any] = field(default_factory=dict)  # factors of the joint
    marginals: Mapping[str, Any] = field(default_factory=dict)
    conditionals: Mapping[str, Any] = field(default_factory=dict)  # each given all the rest
    predictive: Mapping[str, Any] = field(default_factory=dict)
    log_evidence: float | None = None
    # What the findings call a variable's mean and its covariance.
    symbols: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    curve: Curve | None = None
