"""One comparison, as a user or a family states it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from conjucheck.arrays import Array

type Role = Literal["posterior", "marginals", "conditionals", "predictive"]
ROLES: tuple[Role, ...] = ("posterior", "marginals", "conditionals", "predictive")


@dataclass(frozen=True, kw_only=True)
class Curve:
    """What it takes to draw a predictive along one input."""

    variable: str
    x_new: Array  # the inputs of that variable's coordinates
    x: Array  # a finer grid
    predictive: Any  # the claim on the finer grid
    x_data: Array
    t_data: Array
    axes: tuple[str, str] = ("input", "target")


@dataclass(frozen=True, kw_only=True)
class LeaveOneOut:
    twin: Callable[[NDArray[np.int_]], Any]  # the model of some of the points, observed as `t`
    log_density: Array  # of each point, given all the others
    without: Callable[[int], Mapping[str, Any]]  # the posterior with one point left out


@dataclass(frozen=True, kw_only=True)
class Case:
    """Claims map a variable's name to a distribution, or to a function of other variables."""

    title: str = "Claimed posterior"
    description: str = ""
    equations: tuple[str, ...] = ()  # LaTeX: the model, and the closed forms under test
    model: Any = None
    full_model: Any = None  # where `model` is a cheaper one that must have the same density
    posterior: Mapping[str, Any] = field(default_factory=dict)  # factors of the joint
    marginals: Mapping[str, Any] = field(default_factory=dict)
    conditionals: Mapping[str, Any] = field(default_factory=dict)  # each given all the rest
    predictive: Mapping[str, Any] = field(default_factory=dict)
    # For a predictive variable, the posterior once it too is observed: factors that take it by
    # name. With them, Bayes' rule tests a predictive of any form.
    updated: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    log_evidence: float | None = None
    # What the findings call a variable's mean and its covariance.
    symbols: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    coordinates: Mapping[str, Sequence[str]] = field(default_factory=dict)  # names for a vector's
    leave_one_out: Callable[[], LeaveOneOut] | None = None
    curve: Curve | None = None
