"""`fit`: the closed form alone, on a user's own data."""

import os
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from conjucheck import verdict
from conjucheck.data import drawing, predictions, summary
from conjucheck.data.priors import Precision
from conjucheck.data.regression import Regression, regress
from conjucheck.data.sources import open_source
from conjucheck.estimates import Estimates
from conjucheck.render import files, fits, json


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Fit(Estimates):
    """A regression's estimates, with the means to predict, print and save."""

    regression: Regression

    def table(self) -> pd.DataFrame:
        """The coefficients, with a row for each term."""
        columns = ("mean", "std_error", "sd", "lower", "upper")
        return pd.DataFrame({name: getattr(self, name) for name in columns}, list(self.terms))

    def predict(self, data: Any) -> pd.DataFrame:
        """mean, sd, lower and upper for each row of a frame or file; `note` explains a NaN."""
        found = vars(predictions.predict(self.regression, open_source(data))).copy()
        del found["place"]
        return pd.DataFrame(found, index=data.index if isinstance(data, pd.DataFrame) else None)

    def with_predictions(self, data: Any) -> Self:
        """The same fit, which prints and saves its predictions for these rows too."""
        return replace(self, predictions=predictions.predict(self.regression, open_source(data)))

    def to_json(self) -> str:
        """Strict JSON, at full precision: a number that is not finite becomes `null`."""
        return json.render({field.name: getattr(self, field.name) for field in fields(Estimates)})

    def to_html(self) -> str:
        """One page that draws the fit. It reads the data once more."""
        from conjucheck.render import html  # loads matplotlib

        return html.render_fit(self, drawing.plots(self.regression))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write .html or .json, whole or not at all."""
        files.check_destination(path, fits.EXTENSIONS)
        files.write(
            path, self.to_html() if Path(path).suffix.lower() == ".html" else self.to_json()
        )

    def __str__(self) -> str:
        return fits.render(self)

    def __repr__(self) -> str:
        return f"<Fit {self.formula!r}: rows: {self.rows}, terms: {len(self.terms)}>"


def fit(
    data: Any,
    *,
    formula: str,
    basis: str | None = None,
    prior_precision: Precision = None,
    noise_precision: Precision = None,
) -> Fit:
    """Fit a linear model in closed form. With no precision given, it is least squares.

    Args:
        data: A path, a pandas or Polars frame, or a dict of columns.
        formula: Such as "y ~ x1 + log(x2) + group". It is evaluated as Python.
        basis: Expands each numeric term: "polynomial:9", "gaussian:9" or "sigmoid:9".
        prior_precision: alpha in the prior N(0, I / alpha): a number, or "evidence".
        noise_precision: beta: a number, or "evidence".
    """
    regression = regress(
        open_source(data),
        formula=formula,
        basis=basis,
        prior_precision=prior_precision,
        noise_precision=noise_precision,
    )
    return Fit(
        regression=regression,
        formula=formula,
        basis=basis,
        versions=verdict.versions("formulaic", "pandas"),
        **summary.fields(regression),
    )
