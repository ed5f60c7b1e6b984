"""From the two precisions that a user may give to the prior and the noise of a fit."""

import math
from dataclasses import dataclass
from typing import Literal

from analytic import Gaussian
from analytic.chunked import Chunked
from analytic.evidence import Maximum
from conjucheck.errors import InputError

type Precision = float | str | None  # a number, or "evidence"

EVIDENCE = "evidence"


@dataclass(frozen=True)
class Choice:
    prior: Gaussian | Literal["reference", "flat"]
    prior_precision: float | None
    noise_precision: float | None
    description: str
    maximum: Maximum | None = None  # where the evidence chose a precision


def precision(name: str, value: Precision) -> Precision:
    """The value as a number, "evidence" or None."""
    if value is None or (isinstance(value, str) and value == EVIDENCE):
        return value
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not (0 < number < math.inf and 1 / number < math.inf):
        raise InputError(f"The {name} must be a number above 0 or {EVIDENCE!r}, got {value!r}.")
    return number


def choose(data: Chunked, size: int, alpha: Precision, beta: Precision) -> Choice:
    """A known noise alone leaves the weights flat. Otherwise the evidence fills in the other."""
    if alpha is None and beta is None:
        words = "The noise is unknown, and the prior is the reference one: flat in w and ln sigma."
        return Choice("reference", None, None, words)
    if alpha is None and isinstance(beta, float):
        words = f"The prior on w is flat, and the noise precision is beta = {beta:g} (given)."
        return Choice("flat", None, beta, words)
    held = [value if isinstance(value, float) else None for value in (alpha, beta)]
    maximum, (a, b) = None, held
    if a is None or b is None:
        maximum = data.maximise_evidence(prior_precision=a, noise_precision=b)
        a, b = maximum.prior_precision, maximum.noise_precision
    origins = ["given" if value else "from the evidence" for value in held]
    words = (
        f"The prior is w ~ N(0, I / alpha) with alpha = {a:g} ({origins[0]}), "
        f"and the noise precision is beta = {b:g} ({origins[1]})."
    )
    if maximum:
        outcome = "converged" if maximum.converged else "did not converge"
        words += f" The search {outcome}. {maximum.message}"
    return Choice(Gaussian.isotropic(size=size, precision=a), a, b, words, maximum)
