"""`conjucheck fit`."""

from dataclasses import asdict, dataclass
from typing import Any

from cyclopts import Parameter


@Parameter(name="*", group="Model")
@dataclass(frozen=True, kw_only=True)
class Modelling:
    formula: str | None = None
    """The model, such as "y ~ x1 + log(x2) + group". It is evaluated as Python."""
    basis: str | None = None
    """Expand each numeric term: polynomial:9, gaussian:9 or sigmoid:9."""
    prior_precision: str | None = None
    """alpha in the prior N(0, I / alpha): a number, or "evidence". Default: a flat prior."""
    noise_precision: str | None = None
    """beta: a number, or "evidence". Default: unknown, or from the evidence if alpha is set."""

    def keywords(self) -> dict[str, Any]:
        """The same options as the Python functions take them."""
        return asdict(self)
