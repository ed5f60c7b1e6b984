"""Predictions for new rows, with the training data's categories, transforms and basis."""

import numpy as np
import pandas as pd

from analytic.arrays import Array
from conjucheck.data import margins, survey
from conjucheck.data.design import Design
from conjucheck.data.regression import Regression, within
from conjucheck.data.sources import Source
from conjucheck.errors import InputError
from conjucheck.estimates import Predictions


def predict(regression: Regression, source: Source) -> Predictions:
    """An entry for every row of `source`. One that cannot be predicted gets NaN and the reason."""
    design = regression.design
    labels = design.categorical_inputs()
    numbers = [name for name in design.inputs if name not in labels]
    try:
        selection = source.select(design.inputs, categorical=labels, numeric=numbers)
    except InputError as error:
        raise InputError(f"Cannot predict for {source.name}. {error}") from error
    index = np.concatenate([frame.index for frame in source.select([])])
    values = np.full((4, len(index)), np.nan)
    notes = np.full(len(index), "a missing value", dtype=object)
    for frame in selection:
        for part in design.pieces(design.formula.aliased(frame)):
            rows = np.searchsorted(index, part.index)
            notes[rows] = _unseen(design, part)
            known = pd.isna(notes[rows])
            if not known.any():
                continue
            rows, (Phi, low) = rows[known], _matrix(design, part[known], source)
            finite = np.isfinite(Phi)
            usable = finite.all(axis=1)
            culprits = finite[~usable].argmin(axis=1)
            notes[rows[~usable]] = [f"{design.terms[j]} is not finite" for j in culprits]
            found = margins.targets(regression, Phi[usable], None if low is None else low[usable])
            values[:, rows[usable]] = found.mean, found.sd, found.lower, found.upper
    mean, sd, lower, upper = values
    places = tuple(within(source, source.place(row)) for row in index)
    return Predictions(place=places, mean=mean, sd=sd, lower=lower, upper=upper, note=tuple(notes))


def _matrix(design: Design, frame: pd.DataFrame, source: Source) -> tuple[Array, Array | None]:
    for name in frame.select_dtypes("category"):
        frame = frame.assign(**{name: frame[name].cat.remove_unused_categories()})
    try:
        return design.matrix(frame)
    except InputError as error:
        if len(frame) == 1:
            place = source.place(frame.index[0])
            raise InputError(f"Cannot predict for {place}. {error}") from error
        for half in (frame[: len(frame) // 2], frame[len(frame) // 2 :]):
            _matrix(design, half, source)  # raises with the place of the first row at fault
        raise


def _unseen(design: Design, frame: pd.DataFrame) -> list[str | None]:
    notes: list[str | None] = [None] * len(frame)
    for factor, seen in design.survey.levels.items():
        name, labels = (
            design.formula.aliases.show(factor),
            survey.labels(design.formula, factor, frame),
        )
        new = ~labels.isin(seen).to_numpy()
        for row, label in zip(np.flatnonzero(new), labels[new].tolist(), strict=True):
            notes[row] = f"{name} was never {label!r} in the training data"
    return notes
