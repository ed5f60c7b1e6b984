"""From a table and a formula to rows of the design matrix, the same however it is chunked."""

import gc
import math
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from formulaic import ModelSpec
from formulaic.parser.types import Factor

from analytic.arrays import Array
from conjucheck.data import survey, transforms
from conjucheck.data.bases import Basis
from conjucheck.data.formula import Formula, require_few_terms
from conjucheck.data.sources import Source
from conjucheck.errors import InputError, unknown

_CHUNK_ENTRIES = 2**21


class Chunk(NamedTuple):
    Phi: Array
    t: Array
    Phi_low: Array | None


class Design:
    """What a formula makes of a table. Iterating over it reads the table, as aliased frames.

    Attributes:
        terms: The names of the design matrix's columns.
        inputs: The table's columns from which they are made.
        notes: A sentence on each expansion by the basis.
    """

    def __init__(self, source: Source, formula: str, basis: str | None = None) -> None:
        self.source = source
        self._basis = None if basis is None else Basis.parse(basis)
        self.formula = f = Formula(formula, source.columns)
        self.target, self.inputs = f.aliases.show(f.target), f.columns(f.factors)
        self.selection = source.select(
            f.columns(f.expressions),
            categorical=f.declared_categories(),
            numeric=[self.target] if f.target.isidentifier() else [],
        )
        transforms.learn(f, self, self._numbers)
        self.survey = survey.take(f, self, source)
        levels = self.survey.levels
        self._spec: Any = ModelSpec(
            formula=f.terms,
            na_action="ignore",
            transform_state=f.state,
            encoder_state={
                factor: (Factor.Kind.CATEGORICAL, {"categories": seen})
                for factor, seen in levels.items()
            },
        )
        # A level that `C(levels=...)` lacks is a warning there, and an error below.
        with f.blaming(), warnings.catch_warnings(action="ignore"):
            self._spec = self._spec.get_model_matrix(self.survey.sample[:1]).model_spec
        for factor, seen in levels.items():
            if left := [level for level in seen if level not in self.levels(factor)]:
                raise InputError(f"{f.aliases.show(factor)} lacks the data's level {left[0]!r}.")
        self._columns = [f.aliases.show(name) for name in self._spec.column_names]
        # Columns as they stand, and an intercept, are several times quicker to copy than to build.
        plain = {"1", *f.aliases.of.values()} - levels.keys()
        self._verbatim = all(str(term) in plain for term in f.terms)
        self._spans = self._expanded()
        self.terms: list[str] = []
        self.notes: list[str] = []
        for j, name in enumerate(self._columns):
            if self._basis and j in self._spans:
                self.terms += self._basis.names(name)
                self.notes.append(self._basis.describe(name, self._spans[j]))
            else:
                self.terms.append(name)
        require_few_terms(len(self.terms), "the formula")
        if not self.terms:
            raise InputError(f"The formula {formula!r} leaves no term to fit.")

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return map(self.formula.aliased, self.selection)

    def chunks(self) -> Iterator[Chunk]:
        """One pass over the table."""
        for frame in self:
            for part in self.pieces(frame):
                Phi, low = self.matrix(part)
                self._require_finite(Phi, self.terms, part)
                yield Chunk(Phi, self.targets(part), low)

    def targets(self, frame: pd.DataFrame) -> Array:
        """t for an aliased frame."""
        return self._numbers(self.formula.target, frame)

    def pieces(self, frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
        """The frame in parts whose design matrix is of a bounded size."""
        height = max(_CHUNK_ENTRIES // len(self.terms), 1)
        return (frame.iloc[start : start + height] for start in range(0, len(frame), height))

    def matrix(self, frame: pd.DataFrame) -> tuple[Array, Array | None]:
        """Phi and Phi_low for an aliased frame. Entries may be NaN or infinite."""
        plain = self._plain(frame)
        if not self._basis:
            return plain, None
        highs, lows = [], []
        for j, x in enumerate(plain.T):
            high, low = x[:, None], None
            if j in self._spans:
                finite = np.isfinite(x)
                high, low = self._basis.expand(np.where(finite, x, 0), self._spans[j])
                high[~finite] = np.nan
            highs.append(high)
            lows.append(np.zeros_like(high) if low is None else low)
        return np.hstack(highs), np.hstack(lows) if self._basis.kind == "polynomial" else None

    def levels(self, factor: str) -> list[Any]:
        """The categories that the design can encode."""
        state = self._spec.encoder_state[factor][1]
        return list(state["categories"])

    def categorical_inputs(self) -> list[str]:
        """The inputs that were read as text."""
        sample, alias = self.survey.sample, self.formula.aliases.of
        return [name for name in self.inputs if survey.is_categorical(sample[alias[name]])]

    def place(self, row: int) -> str:
        """Where in the table the design's row of this index came from."""
        for frame in self:
            if row < len(frame):
                return self.source.place(frame.index[row])
            row -= len(frame)
        raise IndexError(row)

    def _plain(self, frame: pd.DataFrame) -> Array:
        """The design before the basis expands it."""
        names = self._spec.column_names
        if self._verbatim:
            matrix = np.empty((len(frame), len(names)), order="F")
            for column, name in zip(matrix.T, names, strict=True):
                column[:] = frame.get(name, 1.0)
            return matrix
        with self.formula.blaming():
            built: Array = self._spec.get_model_matrix(frame).to_numpy(dtype=float)
        gc.collect(1)  # formulaic leaves each chunk in reference cycles, where they would pile up
        return built

    def _expanded(self) -> dict[int, tuple[float, float]]:
        """The range of each column that the basis expands, by its index."""
        if not self._basis:
            return {}
        numeric = {
            self._columns[j]: j
            for j, name in enumerate(self._spec.column_names)
            if name in self.formula.factors and name not in self.survey.levels
        }
        if not numeric:
            raise InputError(f"A basis expands a numeric term, and {self.formula.text!r} has none.")
        if only := self._basis.only:
            if only not in numeric:
                raise unknown("numeric term", only, numeric)
            numeric = {only: numeric[only]}
        require_few_terms(len(self._columns) + len(numeric) * (self._basis.size - 1), "the basis")
        spans = dict.fromkeys(numeric.values(), (math.inf, -math.inf))
        for frame in self:
            for j, (low, high) in spans.items():
                x = self._numbers(self._spec.column_names[j], frame)
                spans[j] = min(low, x.min()), max(high, x.max())
        for j, (low, high) in spans.items():
            if low == high and self._basis.kind != "polynomial":
                raise InputError(f"A basis cannot expand {self._columns[j]}: it is always {low:g}.")
        return spans

    def _numbers(self, expression: str, frame: pd.DataFrame) -> Array:
        """The values of an expression that must be one finite number for each row."""
        values, name = self.formula.evaluate(expression, frame), self.formula.aliases.show
        if survey.is_categorical(values) or np.shape(values) != (len(frame),):
            raise InputError(f"{name(expression)} must be one number for each row.")
        with self.formula.blaming(expression):
            x = np.asarray(values, dtype=float)
        self._require_finite(x[:, None], [name(expression)], frame)
        return x

    def _require_finite(self, values: Array, names: list[str], frame: pd.DataFrame) -> None:
        if not (finite := np.isfinite(values)).all():
            n, j = np.argwhere(~finite)[0]
            raise InputError(
                f"{names[j]} is {values[n, j]} at {self.source.place(frame.index[n])}, "
                "and must be a finite number."
            )
