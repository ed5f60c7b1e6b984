"""Delimited and space-aligned text, a block of lines at a time."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from conjucheck.data.reader import Batch, Reader
from conjucheck.errors import InputError
from conjucheck.text_layout import SAMPLE_ROWS, codec, find_layout

BLOCK = 4_000_000  # characters
LONGEST_LINE = 4_000_000
_CELL_LINES = 1000  # how far past a block's end a quoted cell is followed


class Text(Reader):
    def __init__(self, path: Path, name: str) -> None:
        self.name, self._path = name, path
        self._layout = find_layout(next(self._blocks(), []), name)
        self.names, self.decimal = self._layout.names, self._layout.decimal

    def place(self, index: int) -> str:
        return self._layout.place(index)

    def batches(self, columns: Sequence[int]) -> Iterator[Batch]:
        first, ending, last = 1, [], 0
        for lines in self._blocks():
            batch = self._plain(lines, first, columns) or Batch.of(
                list(self._layout.rows(lines, first)), columns
            )
            if batch.rows.size:
                ending = [lines[line - first] for line in batch.rows[-SAMPLE_ROWS:]]
                last = int(batch.rows[-1])
            yield batch
            first += len(lines)
        if ending:
            self.refuse_total(ending, last)

    def _blocks(self) -> Iterator[list[str]]:
        # Arrow's stream unpacks .gz, .bz2 and .zst.
        with pa.input_stream(self._path) as stream:
            encoding, errors = codec(stream.read(4))
        with io.TextIOWrapper(pa.input_stream(self._path), encoding, errors) as file:
            while text := file.read(BLOCK):
                parts = [text, file.readline(LONGEST_LINE)]
                if len(parts[1]) == LONGEST_LINE and "\0" not in text:
                    raise InputError(
                        f"{self.name} has a line past the limit of {LONGEST_LINE:,} characters."
                    )
                quotes = text.count('"') + parts[1].count('"')
                while quotes % 2 and len(parts) < _CELL_LINES:
                    parts.append(file.readline(LONGEST_LINE))
                    quotes += parts[-1].count('"')
                yield "".join(parts).removesuffix("\n").split("\n")

    def _plain(self, lines: Sequence[str], first: int, columns: Sequence[int]) -> Batch | None:
        """Arrow's far faster reading of the block, if it has one regular row to a line."""
        layout, width = self._layout, len(self.names)
        skip, delimiter = layout.skipped.match, layout.delimiter
        start = max(layout.header_line + 1 - first, 0)
        kept = [n for n in range(start, len(lines)) if not skip(lines[n])]
        rows = [lines[n] for n in kept]
        text = "\n".join(rows)
        if delimiter == " " and '"' not in text:
            text = "\n".join([" ".join(row.split()) for row in rows])
        padded = ("  ", "\n ", "\t") if delimiter == " " else (f'{delimiter} "', '  "', '\n "')
        if not rows or ('"' in text and any(mark in f"\n{text}" for mark in padded)):
            return None
        trailing = len(rows[0]) - len(rows[0].rstrip(delimiter)) if delimiter != " " else 0
        cells = max(rows[0].count(delimiter) + 1, width) if trailing else width
        wanted = [f"f{j}" for j in (*columns, *range(width, cells))] or ["f0"]
        content = f"{text}\n".encode()
        try:
            table = csv.read_csv(
                pa.BufferReader(content),
                csv.ReadOptions(
                    column_names=[f"f{j}" for j in range(cells)],
                    block_size=len(content) + 1,
                    use_threads=False,
                ),
                csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
                csv.ConvertOptions(
                    include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string())
                ),
            )
        except pa.ArrowInvalid:
            return None
        spilt = any(pc.any(pc.not_equal(table[f"f{j}"], "")).as_py() for j in range(width, cells))
        if spilt or len(table) != len(rows) or rows[-1].count('"') % 2:
            return None
        return Batch(np.array(kept) + first, [table[f"f{j}"].combine_chunks() for j in columns])
