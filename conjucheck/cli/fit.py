"""`conjucheck fit`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cyclopts import Parameter

import conjucheck
from conjucheck.cli.output import Outcome, Output
from conjucheck.errors import InputError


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


def fit(
    data: str,
    /,
    *,
    predict: str | None = None,
    modelling: Modelling = Modelling(),
    output: Output = Output(),
) -> Outcome:
    """Fit a linear model to your data in closed form, with no sampling.

    Args:
        data: A CSV, TSV, space-aligned text, Parquet or xlsx file.
        predict: A file of new rows, for which to give means, sds and intervals.
    """
    if modelling.formula is None:
        raise InputError('fit needs a formula, such as --formula "y ~ x1 + x2".')

    def work() -> Any:
        if predict is not None:
            from conjucheck.data.sources import open_source

            open_source(predict)  # a wrong path fails now, and not after a long fit
        fitted = conjucheck.fit(data, **modelling.keywords())
        return fitted if predict is None else fitted.with_predictions(predict)

    return _Fitting(work, output)


class _Fitting(Outcome):
    def check(self, destination: Path) -> None:
        from conjucheck.render import check_destination, fits

        check_destination(destination, fits.EXTENSIONS)

    def show(self, report: Any) -> None:
        from conjucheck.render import fits

        fits.show(report, verbose=self.output.verbose)

    def status(self, report: Any) -> int:
        return 0
