"""What a fit produces and its renderers read. A number that does not exist is None or NaN."""

from dataclasses import dataclass, field

from conjucheck.arrays import Array
from conjucheck.results import FORMAT_VERSION

MASS = 0.95  # of every interval


@dataclass(frozen=True, kw_only=True, eq=False)
class Predictions:
    """Parallel lists, with an entry for each row of the new data."""

    place: tuple[str, ...]  # such as "line 4"
    mean: Array
    sd: Array  # of a new observation, noise included
    lower: Array
    upper: Array
    note: tuple[str | None, ...]  # why a row has no prediction


@dataclass(frozen=True, kw_only=True)
class LeaveOneOut:
    log_density: float  # the sum over the rows, which ArviZ estimates as the elpd
    rms_error: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Estimates:
    """Everything that a `Fit` reports."""

    format_version: int = FORMAT_VERSION
    description: str  # the data, the rows left out and the prior, in words
    data: str
    formula: str
    basis: str | None
    target: str
    rows: int
    dropped: int
    prior: str  # "reference", "flat" or "gaussian"
    prior_precision: float | None
    noise_precision: float | None  # None if the noise is unknown
    converged: bool | None  # None unless the evidence chose a precision
    effective_parameters: float | None  # likewise
    exact_fit: bool
    mass: float = MASS
    dof: float | None  # of the Student-t marginals, where the noise is unknown
    terms: tuple[str, ...]
    mean: Array
    std_error: Array  # the scale of the marginal: the classical standard error
    sd: Array  # infinite with two degrees of freedom or fewer
    lower: Array
    upper: Array
    noise_sd: float | None  # the classical residual sd, or 1 / sqrt(beta)
    noise_interval: tuple[float, float] | None
    log_evidence: float | None
    leave_one_out: LeaveOneOut | None
    notes: dict[str, str]  # by field: why it is missing, or what it means here
    predictions: Predictions | None = None
    versions: dict[str, str] = field(default_factory=dict)
    command: str | None = None
