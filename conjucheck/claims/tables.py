"""A text file as a table in memory: named columns of cells, each of which knows its line."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from conjucheck.arrays import Array
from conjucheck.errors import InputError
from conjucheck.text_layout import COMMENT, codec, decimal_mark, fault, find_layout, number

MOST_BYTES = 256_000_000


def read_table(path: Path) -> "Table":
    if (size := path.stat().st_size) > MOST_BYTES:
        raise InputError(
            f"{path} holds {size / 1e6:,.0f} MB, and the limit for a text file is "
            f"{MOST_BYTES / 1e6:,.0f} MB. Leave out columns, or save it in a binary format."
        )
    content = path.read_bytes()
    return Table(content.decode(*codec(content)), str(path))


class Table:
    """The rows under the header. Title lines, comments and empty rows are set aside."""

    def __init__(self, text: str, source: str, delimiter: str | None = None) -> None:
        self.source = source
        self._text = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self._layout = find_layout(self._text, source, delimiter)
        self.comments = {n: line for n, line in enumerate(self._text, 1) if COMMENT.match(line)}
        self.names = list(self._layout.names)
        self.header_line = self._layout.header_line
        self.lines = [row.line for row in self._layout.rows(self._text)]
        self.ends_mid_line = self.lines[-1] == len(self._text)

    def place(self, line: int) -> str:
        return self._layout.place(line)

    def cells(self, columns: Sequence[int]) -> list[list[str]]:
        """Row by row. The text is split anew, so that only these columns take up memory."""
        rows = self._layout.rows(self._text)
        return [[row.cells[column].strip() for column in columns] for row in rows]

    def numbers(self, columns: Sequence[int]) -> Array:
        """Of shape (row, column). A cell that is no number is an error."""
        rows = self.cells(columns)
        decimal = self._layout.decimal or decimal_mark(cell for row in rows for cell in row)
        values = np.empty((len(rows), len(columns)))
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                value = number(cell, decimal)
                if value is None:
                    raise InputError(
                        f"{self.place(self.lines[i])}, column {self.names[columns[j]]!r}: "
                        f"{fault(cell)}"
                    )
                values[i, j] = value
        return values
