"""What the checks produce and the renderers read: plain data that survives JSON.

A number that does not exist, or is not finite, is `None`.
"""

import math
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsFloat

FORMAT_VERSION = 1

type Verdict = Literal["agrees", "disagrees", "inconclusive"]
type Outcome = Literal["agrees", "disagrees", "inconclusive", "skipped"]
type Route = Literal["exact", "statistical", "health", "formula", "calibration"]
# "formula or model": the two describe different posteriors, and either may hold the slip.
type Blame = Literal["formula", "formula or model", "sampler", "undetermined"]


def finite(value: SupportsFloat | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


@dataclass(frozen=True, kw_only=True)
class Row:
    """One number of the closed form beside its estimates."""

    label: str  # such as "m_N[3]", "S_N[0,1]" or "sigma2_N[4]"
    closed_form: float | None
    mcmc: float | None = None
    mcse: float | None = None
    z: float | None = None  # the error, on the scale of a standard normal
    gradient: float | None = None  # the same number from the model's gradients alone
    rejected: bool = False


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """The smallest problem on which a formula fails. Values are numbers or nested lists."""

    problem: str  # such as "N = 3, M = 2"
    inputs: dict[str, Any]  # the formula's arguments
    expected: Any
    observed: Any  # None where the formula gave no numbers
    replay: str | None = None  # a command that shows this failure again


@dataclass(frozen=True, kw_only=True)
class Finding:
    """The verdict of one route on one quantity."""

    quantity: str
    verdict: Outcome
    route: Route
    message: str  # whole sentences: what was seen, or why the check was skipped
    hint: str | None = None  # the likely cause, or what to try
    blame: Blame | None = None
    variable: str | None = None  # the model's variable that the quantity describes
    given: tuple[str, ...] = ()  # the variables on which the claim is conditional
    part: str | None = None  # the title of the part of the report that it belongs to
    file: str | None = None
    line: int | None = None
    cell: int | None = None  # of a notebook, from 1; `line` then counts within it
    formula: str | None = None  # LaTeX: a note's formula, as it was read
    correction: str | None = None  # LaTeX: the right formula, in the note's own letters
    rows: tuple[Row, ...] = ()
    counterexample: Counterexample | None = None


@dataclass(frozen=True, kw_only=True)
class Resolution:
    """The smallest errors that the run would have caught (the draws: 99 times in 100)."""

    mean: float | None = None  # in posterior sds, for every coordinate, raw and whitened
    sd: float | None = None  # as a fraction, likewise
    correlation: float | None = None  # between two whitened coordinates
    exact: float | None = None  # of the exact route, in posterior sds


@dataclass(frozen=True, kw_only=True)
class Chains:
    """The draws on which the statistical findings rest."""

    sampler: str | None  # None for a finished trace
    chains: int
    draws: int  # in each chain
    runs: int  # how many times the sampler ran, retests and longer runs included
    r_hat: float | None  # the largest
    ess: float | None  # the smallest
    divergences: int
    z_limit: float | None  # a mean or an sd is rejected where |z| is larger


@dataclass(frozen=True, kw_only=True)
class Plot:
    """The numbers of one figure. `data` holds numbers, text and lists of them, by `kind`:

    band
        The predictive along an input. `x`; `mean`, `lower`, `upper` (closed form; the central
        90%); `x_mcmc`; `mean_mcmc`, `lower_mcmc`, `upper_mcmc`; `x_data`, `t_data`;
        `x_label`, `y_label`.
        Optional: `labels` (two), and another `mass`.
    ellipses
        Two coordinates of the posterior. `labels` (two); `x`, `y` (thinned draws); `contours`,
        a list of [xs, ys] closed curves; `masses`, the probability inside each.
    density
        One coordinate. `label`; `x`, `pdf` (closed form); `edges`, `heights` (the draws).
    scatter
        Points and a line through the origin. `x`, `y`; `labels` (two); `slope`; `caption`.
    covariance
        `labels`; `z`, a matrix with None where nothing was tested; `limit`; `size` of the whole.
    ecdf
        `label` of the worst coordinate `among` so many; `p`, `difference`; `band` and its `mass`.
    convergence
        `draws`; the errors in `mean` and `sd` after so many; `reference`.
    """

    kind: Literal["band", "ellipses", "density", "scatter", "covariance", "ecdf", "convergence"]
    title: str
    data: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Table:
    """A study's numbers. A cell of three is an estimate and the two ends of its interval."""

    title: str
    columns: dict[str, str]  # heading -> the format of its numbers, such as ".1%"; "" for text
    rows: tuple[tuple[str | int | float | tuple[float, float, float] | None, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Result:
    """Everything that a `Report` holds."""

    format_version: int = FORMAT_VERSION
    title: str
    verdict: Verdict
    summary: str  # the verdict in a sentence or two, with its resolution and blame
    blame: Blame | None = None
    description: str = ""  # the problem, in words
    equations: tuple[str, ...] = ()  # LaTeX: a family's model, and its formulas under test
    listing: tuple[str, ...] = ()  # a user's model and claims, or formulas, as plain text
    findings: tuple[Finding, ...]
    resolution: Resolution = Resolution()
    chains: Chains | None = None
    plots: tuple[Plot, ...] = ()
    tables: tuple[Table, ...] = ()
    # Of a report over several problems. Their findings stand among the whole report's.
    parts: tuple["Result", ...] = ()
    seed: int
    settings: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    command: str | None = None  # repeats the run
