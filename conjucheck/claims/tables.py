"""A text file as a table: named columns of cells, each of which knows its line."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conjucheck.arrays import Array
from conjucheck.errors import InputError

MOST_BYTES = 256_000_000

# In order of preference: between tabs or semicolons, a comma is a decimal mark.
_DELIMITERS = "\t;|, "
# A Markdown fence is as good as a comment; a spreadsheet's #N/A or #NUM! is a bad cell.
_COMMENT = re.compile(r'\s*(```|"?#(?!N/A|[A-Z/0]+[!?]))')
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")
_UNDECODED = re.compile("[\udc80-\udcff]")


class _Outline(NamedTuple):
    """What is kept of a row until its cells are asked for."""

    line: int
    cells: int
    reach: int  # the cells up to the last that is not empty
    first: str


def read_table(path: Path) -> "Table":
    if (size := path.stat().st_size) > MOST_BYTES:
        raise InputError(
            f"{path} holds {size / 1e6:,.0f} MB, and the limit for a text file is "
            f"{MOST_BYTES / 1e6:,.0f} MB. Leave out columns, or save it in a binary format."
        )
    content = path.read_bytes()
    # A legacy code page cannot be told from its bytes, but it changes no digit.
    return Table(content.decode(json.detect_encoding(content), "surrogateescape"), str(path))


class Table:
    """The rows under the header. Title lines, comments and empty rows are set aside."""

    def __init__(self, text: str, source: str, delimiter: str | None = None) -> None:
        self.source = source
        if "\0" in text:
            raise InputError(f"{source} is not a text file.")
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self.comments = {n: line for n, line in enumerate(lines, 1) if _COMMENT.match(line)}
        self._text = ["" if n in self.comments else line for n, line in enumerate(lines, 1)]
        self._delimiter = delimiter or _sniff(self._text)
        outlines = [
            _Outline(line, len(cells), _reach(cells), cells[0]) for line, cells in self._records()
        ]
        if len(outlines) < 2:
            raise InputError(f"{source} has no rows of numbers under a header.")
        start, self.names = self._header(outlines)
        self.header_line = outlines[start].line
        self.lines = [row.line for row in outlines[start + 1 :]]
        if not self.lines:
            raise InputError(f"{source} has no rows under its header, line {self.header_line}.")
        self.ends_mid_line = self.lines[-1] == len(lines)
        for row in outlines[start + 1 :]:
            if not row.reach <= len(self.names) <= row.cells:
                last = row is outlines[-1] and row.cells < len(self.names)
                raise InputError(
                    f"{self.place(row.line)} has {row.cells} of the header's {len(self.names)} "
                    f"cells: {lines[row.line - 1]!r:.60}.{' Was the file cut short?' * last}"
                )

    def place(self, line: int) -> str:
        return f"{self.source}, line {line}"

    def cells(self, columns: Sequence[int]) -> list[list[str]]:
        """Row by row. The text is split anew, so that only these columns take up memory."""
        rows = (cells for line, cells in self._records() if line > self.header_line)
        return [[cells[column].strip() for column in columns] for cells in rows]

    def numbers(self, columns: Sequence[int]) -> Array:
        """Of shape (row, column). A cell that is no number is an error."""
        rows = self.cells(columns)
        commas = [cell for row in rows for cell in row if "," in cell]
        ambiguous = all(map(_GROUPED.fullmatch, commas))
        decimal = not ambiguous and not any("." in cell for row in rows for cell in row)
        values = np.empty((len(rows), len(columns)))
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                value = _number(cell.replace(",", ".") if decimal else cell)
                if value is None:
                    raise InputError(
                        f"{self.place(self.lines[i])}, column {self.names[columns[j]]!r}: "
                        f"{_fault(cell)}"
                    )
                values[i, j] = value
        return values

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(
            (line.strip(" ") + "\n" for line in self._text),
            delimiter=self._delimiter,
            skipinitialspace=True,
        )
        line = 1  # where a record starts: a quoted cell may run on
        try:
            for cells in reader:
                if _reach(cells):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"{self.place(line)}: {error}. Is a quote left open?") from None

    def _header(self, outlines: Sequence[_Outline]) -> tuple[int, list[str]]:
        """The first row that is as wide as most are, and its names."""
        usual = max(Counter(row.reach for row in outlines).items(), key=lambda x: x[::-1])[0]
        start = next(i for i, row in enumerate(outlines) if row.reach >= usual)
        names = self._names(outlines[start].line)
        if 2 * sum(_number(name.replace(",", ".")) is not None for name in names) < len(names):
            return start, names
        if not start:
            raise InputError(
                f"{self.place(outlines[0].line)} holds numbers where the names of the columns "
                "should be. Add a header line, with no # before it."
            )
        above = outlines[start - 1]
        # R's write.table gives its row numbers no cell in the header. Between commas, the extra
        # cell may as well be the decimals of a number.
        numbered = len({row.first for row in outlines[start:] if row.first.isdecimal()})
        if (
            above.reach == usual - 1
            and numbered == len(outlines) - start
            and self._delimiter != ","
        ):
            return start - 1, ["", *self._names(above.line)]
        raise InputError(
            f"{self.place(above.line)} names {above.reach} of the {usual} cells of a row. Name "
            "each column; decimal commas need semicolons or tabs between the cells."
        )

    def _names(self, line: int) -> list[str]:
        cells = next(cells for start, cells in self._records() if start == line)
        for cell in filter(_UNDECODED.search, cells):
            raise InputError(
                f"{self.place(line)}: the name {cell!a} is in an unknown encoding. "
                "Save the file as UTF-8."
            )
        return [cell.strip() for cell in cells[: _reach(cells)]]


def _sniff(lines: Sequence[str]) -> str:
    filled = [line for line in lines if line.strip(_DELIMITERS)]
    # From the middle, clear of titles and of a last line that was cut short.
    middle = filled[len(filled) // 2 : -1][:100] or filled[-1:]
    sample = "\n".join(re.sub(" +", " ", re.sub('"[^"]*"', "x", s)).strip(" ") for s in middle)
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        return sniffer.sniff(sample, _DELIMITERS).delimiter
    except csv.Error:  # a single column
        return ","


def _reach(cells: Sequence[str]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _number(cell: str) -> float | None:
    try:
        return None if "_" in cell else float(cell.replace("−", "-"))
    except ValueError:
        return None


def _fault(cell: str) -> str:
    if not cell:
        return "the cell is empty."
    if "," in cell and _number(cell.replace(",", "")) is not None:
        return (
            f"the comma in {cell!r} may mark decimals or thousands. Save the numbers with one "
            "decimal mark throughout and no thousands separator."
        )
    return f"{cell!r:.60} is not a number."
