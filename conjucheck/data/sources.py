"""A file or a frame as a source of rows, which can be read in chunks any number of times."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from conjucheck.data.columns import Column, Kind
from conjucheck.data.reader import Batch, Reader
from conjucheck.errors import InputError, unknown, unreadable

MOST_COLUMNS = 20_000
MOST_BYTES = 100_000_000_000
KEPT_BYTES = 32_000_000  # a selection up to this size is read only once

_SHOWN = 5
_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__")


def open_source(source: Any) -> "Source":
    """From a path, a pandas or Polars frame, or a dict of columns."""
    if not isinstance(source, str | os.PathLike):
        from conjucheck.data.frames import frame_reader

        return Source(frame_reader(source))
    name = os.fspath(source)
    with unreadable(repr(name)):
        return Source(_file_reader(Path(name).expanduser(), name))


class Source:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.name = reader.name
        if len(reader.names) > MOST_COLUMNS:
            raise InputError(
                f"{self.name} has {len(reader.names):,} columns, and the limit is {MOST_COLUMNS:,}."
            )
        self.columns = [name for name in reader.names if not _UNNAMED.fullmatch(name)]
        if not self.columns:
            raise InputError(f"{self.name} has no named columns.")
        for name, count in Counter(self.columns).items():
            if count > 1:
                raise InputError(
                    f"{self.name} has {count} columns named {name!r}. Give each its own name."
                )

    def place(self, index: int) -> str:
        """Where the row with this index is, for a message."""
        return self._reader.place(int(index))

    def select(
        self,
        columns: Iterable[str],
        *,
        categorical: Collection[str] = (),
        numeric: Collection[str] = (),
    ) -> "Selection":
        """Reads the columns through once, so any fault in them is raised here."""
        kinds: dict[str, Kind | None] = {
            name: "numbers" if name in numeric else "labels" if name in categorical else None
            for name in columns
        }
        known = set(self.columns)
        for name in (*kinds, *categorical, *numeric):
            if name not in known:
                raise unknown("column", name, self.columns)
        return Selection(self._reader, kinds)


class Selection:
    """Yields frames of the rows that have a value in every selected column."""

    rows: int
    dropped: int
    first_dropped: list[str]

    def __init__(self, reader: Reader, kinds: dict[str, Kind | None]) -> None:
        self._reader = reader
        positions = {name: position for position, name in enumerate(reader.names)}
        self._positions = [positions[name] for name in kinds]
        with unreadable(repr(reader.name)):
            batches = self._survey(kinds)
            labels = [column for column in self._columns if column.kind == "labels"]
            if any(column.doubted for column in labels):
                batches = self._survey(kinds | {column.name: "labels" for column in labels})
            self._kept = None if batches is None else list(self._frames(batches))
        if not self.rows:
            empty = [column.name for column in self._columns if not column.filled]
            cause = f"column {empty[0]!r} is empty" if empty else "each lacks a value"
            raise InputError(
                f"{reader.name} has no rows{f' to use: {cause}' if self.dropped else ''}."
            )

    def __iter__(self) -> Iterator[pd.DataFrame]:
        if self._kept is not None:
            yield from (frame.copy() for frame in self._kept)
            return
        rows = 0
        with unreadable(repr(self._reader.name)):
            for frame in self._frames(self._reader.batches(self._positions)):
                rows += len(frame)
                yield frame
        if rows != self.rows:
            raise InputError(f"{self._reader.name} changed while it was being read.")

    def _survey(self, kinds: dict[str, Kind | None]) -> list[Batch] | None:
        """Settles the columns and counts the rows. Returns the batches, if they are small."""
        reader = self._reader
        self._columns = [Column(n, kind, reader.decimal, reader.place) for n, kind in kinds.items()]
        self.rows, self.dropped, self.first_dropped = 0, 0, []
        batches, size = [], 0
        for batch in reader.batches(self._positions):
            kept = np.ones(batch.rows.size, dtype=bool)
            for column, cells in zip(self._columns, batch.columns, strict=True):
                kept &= ~column.survey(cells, batch.rows)
            for column, cells in zip(self._columns, batch.columns, strict=True):
                column.keep(cells, kept)
            dropped = batch.rows[~kept]
            self.rows += kept.size - dropped.size
            self.dropped += dropped.size
            self.first_dropped += map(reader.place, dropped[: _SHOWN - len(self.first_dropped)])
            size += batch.rows.nbytes + sum(cells.nbytes for cells in batch.columns)
            batches.append(batch)
            if size > KEPT_BYTES:
                batches.clear()
        for column, position in zip(self._columns, self._positions, strict=True):
            column.settle(reader.categories(position))
        return batches if size <= KEPT_BYTES else None

    def _frames(self, batches: Iterable[Batch]) -> Iterator[pd.DataFrame]:
        for batch in batches:
            pairs = zip(self._columns, batch.columns, strict=True)
            frame = pd.DataFrame({c.name: c.values(cells) for c, cells in pairs}, batch.rows)
            if self.dropped:
                frame = frame.dropna()
            if len(frame):
                yield frame


def _file_reader(path: Path, name: str) -> Reader:
    """By the first bytes, since an extension is often wrong or absent."""
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "a pipe or a device"
        raise OSError(f"It is {kind}, not a file" if path.exists() else "There is no such file")
    if (size := path.stat().st_size) > MOST_BYTES:
        raise OSError(f"It holds {size / 1e9:,.0f} GB, and the limit is {MOST_BYTES / 1e9:,.0f} GB")
    with path.open("rb") as file:
        start = file.read(4)
    if not start:
        raise OSError("The file is empty")
    if start == b"PAR1" and path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        from conjucheck.data.parquet import Parquet

        return Parquet(path, name)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        from conjucheck.data.workbook import Workbook

        return Workbook(path, name)
    from conjucheck.data.text import Text

    return Text(path, name)
