"""What every format provides: names, and the cells of some columns a batch at a time."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conjucheck.errors import InputError
from conjucheck.text_layout import Row

_BATCH_CELLS = 1_000_000
_TOTAL = re.compile(r'[\s,;|"]*((?:grand )?totals?|sum|summe|gesamt):?[\s,;|"]+[-+−.\d]', re.I)


class Batch(NamedTuple):
    rows: NDArray[np.int64]  # each row's line or row number
    columns: list[Any]  # Arrow arrays

    @classmethod
    def of(cls, rows: Sequence[Row], columns: Sequence[int]) -> "Batch":
        return cls(
            np.array([row.line for row in rows], dtype=np.int64),
            [pa.array([row.cells[j] for row in rows], pa.string()) for j in columns],
        )


class Reader:
    name: str
    names: Sequence[str]
    decimal: str | None = None

    def batches(self, columns: Sequence[int]) -> Iterator[Batch]:
        raise NotImplementedError

    def place(self, index: int) -> str:
        return f"{self.name}, row {index}"

    def categories(self, column: int) -> Any:
        """The levels in the order that the source gives them, as an Arrow array, or None."""
        return None

    def refuse_total(self, ending: Sequence[str], line: int) -> None:
        """A last row that starts with "Total" is no observation, unless others do too."""
        *above, last = map(_TOTAL.match, ending)
        if last and not any(above):
            raise InputError(
                f"{self.place(line)} looks like a row of totals ({last[1]!r}), which would be "
                "fitted as one more observation. Delete the row, or give it another label."
            )


def batch_rows(width: int) -> int:
    return _BATCH_CELLS // max(width, 4)
