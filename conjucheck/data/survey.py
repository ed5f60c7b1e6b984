"""One look through the table before a design is built: its categories, and whether it can be."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from conjucheck.data.formula import Formula, require_few_terms
from conjucheck.data.sources import Source
from conjucheck.errors import InputError

_FIRST_ROWS = 6


class Survey(NamedTuple):
    levels: dict[str, list[Any]]  # of each categorical factor, among the rows that are used
    sample: pd.DataFrame  # a few rows, with the extremes of every column that is transformed


def take(formula: Formula, frames: Iterable[pd.DataFrame], source: Source) -> Survey:
    computed = [e for e in formula.expressions if not e.isidentifier()]
    inputs = [formula.aliases.of[name] for name in formula.columns(computed)]
    levels: dict[str, pd.Index] = {}
    sample = None
    for frame in frames:
        if sample is None:
            sample = frame[:_FIRST_ROWS].copy()
            kinds = {f: is_categorical(formula.evaluate(f, sample)) for f in formula.factors}
            categorical = [factor for factor in kinds if kinds[factor]]
            if not (categorical or computed):
                break
        sample = _extremes(pd.concat([sample, _extremes(frame, inputs)]), inputs)
        for factor in categorical:
            name, values = formula.aliases.show(factor), labels(formula, factor, frame)
            if (missing := values.isna().to_numpy()).any():
                place = source.place(frame.index[missing.argmax()])
                raise InputError(f"{name} has no value at {place}.")
            seen = pd.Index(values.unique())
            levels[factor] = levels[factor].append(seen).unique() if factor in levels else seen
            require_few_terms(len(levels[factor]), f"{name}, with a term for each category,")
    assert sample is not None

    for expression in computed:
        _require_row_by_row(formula, expression, sample)
    widths = {
        f: len(levels[f]) - 1 if f in levels else _table(formula, f, sample).shape[1]
        for f in formula.factors
    }
    least = sum(math.prod(widths.get(f.expr, 1) for f in term.factors) for term in formula.terms)
    require_few_terms(least, "the formula")
    for factor, seen in levels.items():
        if len(seen) == 1:
            name = formula.aliases.show(factor)
            raise InputError(f"{name} is {seen[0]!r} in every row, so it has no effect to fit.")
    return Survey({factor: _ordered(seen) for factor, seen in levels.items()}, sample)


def is_categorical(values: Any) -> bool:
    metadata = getattr(values, "__formulaic_metadata__", None)
    if metadata is not None and metadata.kind.value == "categorical":
        return True
    return getattr(getattr(values, "dtype", None), "kind", "f") in "OUS"


def labels(formula: Formula, factor: str, frame: pd.DataFrame) -> pd.Series:
    """The category of each row."""
    return pd.Series(_unwrapped(formula.evaluate(factor, frame)))


def _unwrapped(values: Any) -> Any:
    return getattr(values, "__wrapped__", values)


def _ordered(seen: pd.Index) -> list[Any]:
    levels = seen.sort_values().tolist()
    whole = all(isinstance(level, float) and level.is_integer() for level in levels)
    return list(map(int, levels)) if whole else levels


def _extremes(frame: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    keep = set(range(min(_FIRST_ROWS, len(frame))))
    for name in columns:
        values = frame[name].cat.codes if is_categorical(frame[name]) else frame[name]
        keep |= {int(values.argmin()), int(values.argmax())}
    return frame.iloc[sorted(keep)]


def _table(formula: Formula, expression: str, frame: pd.DataFrame) -> Any:
    """The values of an expression, with a row for each of the frame's."""
    values = _unwrapped(formula.evaluate(expression, frame))
    with formula.blaming(expression):
        table = np.column_stack(list(values.values()) if isinstance(values, dict) else [values])
    if len(table) != len(frame) or table.dtype.kind == "c":
        raise InputError(f"{formula.aliases.show(expression)} must give a real value for each row.")
    return table


def _require_row_by_row(formula: Formula, expression: str, sample: pd.DataFrame) -> None:
    """Refuse `x - x.mean()` and `lag(x)`: chunks, and new data, would each get their own."""
    used = [formula.aliases.of[name] for name in formula.columns([expression])]
    sample = _extremes(sample, used)
    together = _table(formula, expression, sample)
    apart = np.vstack([_table(formula, expression, sample[n : n + 1]) for n in range(len(sample))])
    if together.dtype.kind == "f":
        same = np.allclose(together, apart, rtol=1e-9, atol=1e-12, equal_nan=True)
    else:
        same = bool(((together == apart) | pd.isna(together)).all())
    if not same:
        raise InputError(
            f"{formula.aliases.show(expression)} depends on other rows than its own, so it has no "
            "meaning for new data. Use center(), scale(), poly() or bs(), or add it as a column."
        )
