"""The options of the judge, which the commands share."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from cyclopts import Parameter

from conjucheck.cli.output import Flag


@Parameter(name="*", group="Judging")
@dataclass(frozen=True, kw_only=True)
class Judging:
    trace: Annotated[
        tuple[str, ...], Parameter(negative="", consume_multiple=True, show_default=False)
    ] = ()
    """Judge these draws, and sample nothing: netCDF, zarr, npz or CSV files, or their folder."""
    seed: int = 0
    """The same seed gives the same numbers."""
    false_alarm: float | None = None
    """The most that a right claim is rejected. Default: 1e-6, or 1e-3 for a finished trace."""
    resolution: float | None = None
    """The error to catch, in posterior sds. Default: 0.05, or 0.3 for a finished trace."""
    sampler: str | None = None
    """nutpie (the default), or PyMC's own nuts, slice or metropolis."""
    exact_only: Flag = False
    """Test Bayes' rule on the model's density, and draw nothing."""
    save_trace: str | None = None
    """Keep the draws in this netCDF file (.nc), for ArviZ."""

    def keywords(self) -> dict[str, Any]:
        """The same options as the Python functions take them."""
        options = asdict(self)
        return {"draws": options.pop("trace") or None, **options}
