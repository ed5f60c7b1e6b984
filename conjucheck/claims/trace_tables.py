"""Draws in a table: CmdStan's output, or a row for each draw as pandas and R save them."""

import re
from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import xarray
from numpy.typing import NDArray

from conjucheck.claims import trace_columns
from conjucheck.claims.draws import GROUPS, Trace
from conjucheck.claims.tables import Table
from conjucheck.claims.trace_columns import Entries
from conjucheck.errors import InputError

_DRAW = ("iteration", "iter", "draw")
_DIVERGENT = ("divergent", "diverging")
_FLAG = re.compile(r"true|false|[01]([.,]0+(e\+00)?)?", re.IGNORECASE)
_GROUPED = re.compile(r"\('(\w+)', '([^']+)'.*\)")  # InferenceData.to_dataframe's names
_DIMENSION = re.compile(r"(.+)_dim_\d+")  # xarray's to_dataframe gives a row to each entry
_SETTING = re.compile(r"#\s*(\w+)\s*=\s*(\w+)")


def from_table(table: Table) -> Trace:
    layout = _Layout(table)
    variables = {
        name: partial(layout.variable, name, entries)
        for name, entries in trace_columns.variables(layout.names).items()
    }
    return Trace(variables, layout.divergences(), table.source)


def from_frame(frame: Any) -> Trace:
    """A pandas DataFrame goes by way of text, and so reads just as its CSV file does."""
    if frame.index.nlevels > 1 and None in frame.index.names:
        raise InputError("Name the levels of the index of draws: 'chain' and 'draw'.")
    frame = frame.set_axis([str(name) for name in frame.columns], axis=1)
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    if levels:
        frame = frame.reset_index(levels)
    text = frame.to_csv(index=False, na_rep="nan", float_format="%.17g")
    return from_table(_Frame(text, "draws", delimiter=","))


class _Frame(Table):
    def place(self, line: int) -> str:
        return f"draws.iloc[{line - 2}]" if line > 1 else "draws.columns"


class _Layout:
    """Which chain and which draw each row holds."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.names = [_ungrouped(name) for name in table.names]
        self.divergent = self._take(_DIVERGENT)
        chain, draw = self._take(("chain",)), self._take(_DRAW)
        self.dimensions = {
            column: match[1]
            for column, name in enumerate(self.names)
            if draw is not None and (match := _DIMENSION.fullmatch(name))
        }
        for column in self.dimensions:
            self.names[column] = ""
        self.rows = np.arange(_warm_up(table), len(table.lines))
        if not self.rows.size:
            raise InputError(f"{table.source} has no draws after the warm-up.")
        labels = [0] * self.rows.size if chain is None else trace_columns.labels(self._text(chain))
        self.chains, self.chain = np.unique(labels, return_inverse=True)
        order = self.rows if draw is None else table.numbers([draw])[self.rows, 0]
        self.draw = np.empty_like(self.chain)
        lengths = []
        for index in range(self.chains.size):
            own = self.chain == index
            distinct, self.draw[own] = np.unique(order[own], return_inverse=True)
            lengths.append(distinct.size)
        self.length = max(lengths)
        if not self.dimensions:
            self._refuse_repeats()
        if min(lengths) < self.length:
            short, long = np.argmin(lengths), np.argmax(lengths)
            raise InputError(
                f"{self._place(np.flatnonzero(self.chain == short)[-1])}: chain "
                f"{self.chains[short].item()!r:.40} ends after {min(lengths):,} of the "
                f"{self.length:,} draws that chain {self.chains[long].item()!r:.40} has."
            )

    def variable(self, name: str, entries: Entries) -> xarray.DataArray:
        header = self.table.place(self.table.header_line)
        columns, axes = trace_columns.arrange(entries, self.table.names, header)
        values = self.table.numbers(columns)[self.rows].reshape(-1, *map(len, axes))
        index, own_axes = [self.chain, self.draw], []
        for column in sorted(self.dimensions, key=self.table.names.__getitem__):
            if self.dimensions[column] == name:
                seen = trace_columns.labels(self._text(column))
                axis = trace_columns.axis_of(seen, f"{header}: in {self.table.names[column]!r},")
                places = {label: place for place, label in enumerate(axis)}
                index.append(np.array([places[label] for label in seen]))
                own_axes.append(axis)
        grid = self._grid(name, index, values)
        coords = {f"axis_{k}": axis for k, axis in enumerate([*own_axes, *axes])}
        return xarray.DataArray(grid, dims=("chain", "draw", *coords), coords=coords)

    def divergences(self) -> int:
        if self.divergent is None:
            return 0
        cells = self._text(self.divergent)
        for row, cell in enumerate(cells):
            if not _FLAG.fullmatch(cell):
                raise InputError(
                    f"{self._place(row)}, column {self.table.names[self.divergent]!r}: "
                    f"{cell!r:.60} is none of 0, 1, true and false."
                )
        flags = np.array([cell[0] in "1tT" for cell in cells])
        return int(self._grid("divergent", [self.chain, self.draw], flags).sum())

    def _grid(self, name: str, index: Sequence[NDArray[Any]], values: NDArray[Any]) -> NDArray[Any]:
        """Each row's values at its index. Rows may repeat an entry, but not contradict it."""
        shape = tuple(int(places.max()) + 1 for places in index)
        flat = np.ravel_multi_index(tuple(index), shape)
        filled, first, inverse = np.unique(flat, return_index=True, return_inverse=True)
        if filled.size < np.prod(shape):
            raise InputError(f"{self.table.source}: some draws lack a row for an entry of {name}.")
        same = np.isclose(values[first][inverse], values, rtol=0, atol=0, equal_nan=True)
        for row in np.flatnonzero(~same.reshape(len(values), -1).all(axis=1)):
            raise InputError(
                f"{self._place(row)} gives another value to the entry of {name} that "
                f"{self._place(first[inverse[row]])} holds."
            )
        return values[first].reshape(*shape, *values.shape[1:])

    def _refuse_repeats(self) -> None:
        flat = self.chain * self.length + self.draw
        _, first, inverse = np.unique(flat, return_index=True, return_inverse=True)
        for row in np.flatnonzero(first[inverse] != np.arange(flat.size)):
            raise InputError(
                f"{self._place(row)} has the same chain and draw as "
                f"{self._place(first[inverse[row]])}. Give each draw one row, each entry of a "
                "variable one column, and several chains a column named 'chain'."
            )

    def _take(self, wanted: Sequence[str]) -> int | None:
        """The column with the first of these names. None of them is a variable any more."""
        keys = [name.casefold().strip("._") for name in self.names]
        taken = None
        for key in reversed(wanted):
            columns = [column for column, other in enumerate(keys) if other == key]
            if len(columns) > 1:
                raise InputError(
                    f"{self.table.place(self.table.header_line)}: the column "
                    f"{self.names[columns[1]]!r} is a duplicate of {self.names[columns[0]]!r}."
                )
            if columns:
                taken, self.names[columns[0]] = columns[0], ""
        return taken

    def _text(self, column: int) -> list[str]:
        return [row[0] for row in self.table.cells([column])[self.rows[0] :]]

    def _place(self, row: int | np.integer[Any]) -> str:
        return self.table.place(self.table.lines[self.rows[row]])


def _ungrouped(name: str) -> str:
    if match := _GROUPED.fullmatch(name):
        return match[2] if match[1] in (*GROUPS, "sample_stats") else ""
    return name


def _warm_up(table: Table) -> int:
    """How many rows Stan's comments mark as warm-up."""
    comments = table.comments
    settings = {m[1]: m[2] for line in comments.values() if (m := _SETTING.search(line))}
    if "save_warmup" in settings and table.ends_mid_line:
        raise InputError(
            f"{table.place(table.lines[-1])} has no line end, which Stan always writes. "
            "Was the file cut short?"
        )
    for line, comment in comments.items():
        if "Adaptation terminated" in comment:
            return int(np.searchsorted(table.lines, line))
    if settings.get("save_warmup") in ("1", "true") and settings.get("algorithm") != "fixed_param":
        count, thin = settings.get("num_warmup", settings.get("warmup")), settings.get("thin", "1")
        if not (count and count.isdecimal() and thin.isdecimal() and int(thin)):
            raise InputError(f"{table.source} holds warm-up draws but does not say how many.")
        return ceil(int(count) / int(thin))
    return 0
