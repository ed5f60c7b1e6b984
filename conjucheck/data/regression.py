"""The closed-form regression of a table on a formula."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd

import analytic
from analytic import Gaussian, NormalGamma
from analytic.arrays import Array
from analytic.chunked import Chunked
from conjucheck.data import priors
from conjucheck.data.design import Chunk, Design
from conjucheck.data.priors import Precision
from conjucheck.data.sources import Source
from conjucheck.errors import InputError
from conjucheck.render.wording import counted

_ENTRIES_KEPT = 2**22  # a design this small is built once, and not on every pass
_MARGIN = 0.1  # of the data's range, by which a grid reaches beyond it
_MOST_NAMED = 12


def regress(
    source: Source,
    *,
    formula: str,
    basis: str | None = None,
    prior_precision: Precision = None,
    noise_precision: Precision = None,
) -> "Regression":
    """Fit the table, in memory that does not grow with its rows."""
    alpha = priors.precision("prior precision", prior_precision)
    beta = priors.precision("noise precision", noise_precision)
    return Regression(Design(source, formula, basis), alpha, beta)


def within(source: Source, place: str) -> str:
    """A place without the source's name, where that is already said."""
    return place.removeprefix(source.name).lstrip(",: ")


class Regression:
    """A design, its prior and its posterior.

    Attributes:
        noise_precision: beta, or None if the noise is unknown.
        exact_fit: Whether the residuals vanish, which leaves unknown noise without a posterior.
        posterior: After an exact fit, a Gaussian of which only the mean has a meaning.
    """

    def __init__(self, design: Design, alpha: Precision, beta: Precision) -> None:
        self.design = design
        self.terms, self.target = design.terms, design.target
        self.rows: int = design.selection.rows
        self.dropped: int = design.selection.dropped
        M = len(self.terms)
        self._kept = list(design.chunks()) if self.rows * M <= _ENTRIES_KEPT else None
        self.data = Chunked(self.chunks, rows=self.rows, columns=M)
        self.exact_fit = False
        try:
            self.choice = priors.choose(self.data, M, alpha, beta)
            self.prior: Gaussian | NormalGamma | Literal["reference", "flat"] = self.choice.prior
            self.noise_precision = self.choice.noise_precision
            self.posterior = self._solve()
        except analytic.InputError as error:
            advice = ""
            if isinstance(error, analytic.RankDeficientError):
                advice = f" Leave out {self._named(error.redundant)}, or give a prior precision."
            cause = self.cause(error)
            raise InputError(f"Cannot fit {design.source.name}: {cause}.{advice}") from error

    @property
    def description(self) -> str:
        """The data, the formula, the rows left out and the prior."""
        design = self.design
        sentences = [
            f"{design.formula.text.strip()} on {counted(self.rows, 'row')} of "
            f"{design.source.name}, with {counted(len(self.terms), 'term')}.",
            *design.notes,
        ]
        if self.dropped:
            first = [within(design.source, place) for place in design.selection.first_dropped]
            places = ", ".join(first) + (", ..." if len(first) < self.dropped else "")
            sentences.append(
                f"Left out for a missing value: {counted(self.dropped, 'row')} ({places})."
            )
        return " ".join([*sentences, self.choice.description])

    def chunks(self) -> Iterable[Chunk]:
        """One pass over the design matrix and the targets."""
        return self._kept or self.design.chunks()

    def arrays(self) -> tuple[Array, Array]:
        """Phi and t, whole."""
        Phi, t, start = np.empty((self.rows, len(self.terms))), np.empty(self.rows), 0
        for chunk in self.chunks():
            span = slice(start, start := start + len(chunk.t))
            Phi[span], t[span] = chunk.Phi, chunk.t
        return Phi, t

    def grid(self, count: int) -> tuple[str, Array, Array, Array] | None:
        """For a model of one numeric input: its name, a grid, the grid's Phi, and its data."""
        if (name := self.only_input()) is None:
            return None
        alias = self.design.formula.aliases.of[name]
        x_data = np.concatenate([frame[alias].to_numpy() for frame in self.design])
        x = self.reach(name, x_data.min(), x_data.max(), count)
        Phi, _ = self.design.matrix(pd.DataFrame({alias: x}))
        return (name, x, Phi, x_data) if np.isfinite(Phi).all() else None

    def only_input(self) -> str | None:
        """The column that every term is a function of, if there is one and it is numeric."""
        design = self.design
        if len(design.inputs) != 1 or design.survey.levels or design.categorical_inputs():
            return None
        return design.inputs[0]

    def reach(self, name: str, low: float, high: float, count: int) -> Array:
        """Values of the only input, past each end of the data where the formula allows it."""

        def end(inner: float, outer: float) -> float:
            frame = self.design.formula.aliased(pd.DataFrame({name: [outer]}))
            try:
                return outer if np.isfinite(self.design.matrix(frame)[0]).all() else inner
            except InputError:  # as from a spline
                return inner

        margin = _MARGIN * ((high - low) or abs(high) or 1.0)
        return np.linspace(end(low, low - margin), end(high, high + margin), count)

    def cause(self, error: analytic.InputError) -> str:
        """Why there is no posterior, in the formula's names."""
        if isinstance(error, analytic.PerfectFitError):
            return "the fit is exact"
        if not isinstance(error, analytic.RankDeficientError):
            return str(error)
        if len(error.columns) == 1:
            return f"{self._named(error.columns)} is zero in every row"
        return f"the terms {self._named(error.columns)} are collinear"

    def _named(self, columns: tuple[int, ...]) -> str:
        more = len(columns) - _MOST_NAMED
        names = ", ".join(self.terms[j] for j in columns[:_MOST_NAMED])
        return f"{names} and {more} more" if more > 0 else names

    def _solve(self) -> Gaussian | NormalGamma:
        prior, beta, M = self.choice.prior, self.noise_precision, len(self.terms)
        if self.choice.maximum:
            return self.choice.maximum.posterior
        if self.rows < M and not isinstance(prior, Gaussian):
            raise analytic.InputError(
                f"{counted(self.rows, 'row')} cannot determine {M} terms; "
                "use fewer terms, or give a prior precision"
            )
        if prior != "reference":
            assert beta is not None
            return self.data.known_noise(prior, beta)
        if self.rows > M:
            with suppress(analytic.PerfectFitError):
                return self.data.unknown_noise(prior)
        self.exact_fit = True
        return self.data.known_noise("flat", 1.0)
