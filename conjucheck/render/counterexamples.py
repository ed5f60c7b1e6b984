"""A counterexample's values as blocks of text, in enough digits to show where they differ."""

import math
from dataclasses import dataclass
from typing import Any

from conjucheck.render.numbers import MISSING
from conjucheck.results import Counterexample

GAP = "..."
_DIGITS, _ALL_DIGITS = 6, 17
_ROWS, _COLUMNS = 8, 6

type _Matrix = list[list[Any]]
type _Place = tuple[int, int]


@dataclass(frozen=True)
class Block:
    label: str
    rows: list[list[str]]
    scalar: bool
    marked: _Place | None = None  # the cell, among `rows`, that differs most


def inputs(example: Counterexample) -> list[Block]:
    """A vector is a row, to save lines."""
    return [_block(name, value, _DIGITS, None) for name, value in example.inputs.items()]


def outputs(example: Counterexample) -> list[Block]:
    """Expected, and observed if there is any. A vector is a column, to stand beside the other."""
    values = {"expected": example.expected, "observed": example.observed}
    worst, gap, size = _worst(example) or (None, 0.0, 0.0)
    # Two digits of the difference itself must show.
    needed = math.ceil(math.log10(size / gap)) + 2 if 0 < gap < size else 0
    digits = min(max(needed, _DIGITS), _ALL_DIGITS)
    return [
        _block(label, value, digits, worst, upright=True)
        for label, value in values.items()
        if value is not None
    ]


def difference(example: Counterexample) -> str:
    """How far apart the two are, as a sentence; empty if nothing was observed."""
    shapes = _shape(example.expected), _shape(example.observed)
    if example.expected is None or example.observed is None:
        return ""
    if shapes[0] != shapes[1]:
        return f"The shapes differ: expected {shapes[0]}, observed {shapes[1]}."
    if not (found := _worst(example)) or not math.isfinite(found[1]):
        return ""
    place, gap, _ = found
    if not shapes[0]:
        return f"They differ by {gap:.2g}."
    return f"They differ most at [{','.join(map(str, place[: len(shapes[0])]))}], by {gap:.2g}."


def _worst(example: Counterexample) -> tuple[_Place, float, float] | None:
    """The place of the largest difference, that difference, and the size of the entry."""
    if _shape(example.expected) != _shape(example.observed) or example.observed is None:
        return None
    matrices = (_matrix(value, upright=True) for value in (example.expected, example.observed))
    entries = [
        ((i, j), abs(a - b), max(abs(a), abs(b)))
        if _is_finite(a) and _is_finite(b)
        else ((i, j), math.inf, 0.0)
        for i, rows in enumerate(zip(*matrices, strict=False))
        for j, (a, b) in enumerate(zip(*rows, strict=False))
        if a != b
    ]
    return max(entries, key=lambda entry: entry[1], default=None)


def _block(
    label: str, value: Any, digits: int, keep: _Place | None, upright: bool = False
) -> Block:
    matrix, shape = _matrix(value, upright), _shape(value)
    rows = _kept(len(matrix), _ROWS, keep[0] if keep else 0)
    columns = _kept(min(map(len, matrix)), _COLUMNS, keep[1] if keep else 0)
    if None in rows + columns:
        label += f" ({' × '.join(map(str, shape))})"
    cells = [
        [GAP if i is None or j is None else _cell(matrix[i][j], digits) for j in columns]
        for i in rows
    ]
    marked = (rows.index(keep[0]), columns.index(keep[1])) if keep else None
    return Block(label, cells, scalar=not shape, marked=marked)


def _kept(count: int, most: int, keep: int) -> list[int | None]:
    """The first indices, the last and `keep`, with None for each run that is left out."""
    if count <= most:
        return list(range(count))
    kept: list[int | None] = []
    last = -1
    for index in sorted({*range(most // 2), keep, count - 1}):
        kept += [index] if index == last + 1 else [None, index]
        last = index
    return kept


def _shape(value: Any) -> tuple[int, ...]:
    if not isinstance(value, list | tuple):
        return ()
    return (len(value), *(_shape(value[0]) if value else ()))


def _matrix(value: Any, upright: bool) -> _Matrix:
    rank = len(_shape(value))
    if rank == 1:
        return [[item] for item in value] if upright and value else [list(value)]
    return list(value) if rank else [[value]]


def _is_finite(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return f"{value:z.{digits}g}"
    return MISSING if value is None else f"{value!s:.40}"
