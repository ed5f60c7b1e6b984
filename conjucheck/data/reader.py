"""What every format provides: names, and the cells of some columns a batch at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conjucheck.text_layout import Row

_BATCH_CELLS = 1_000_000


class Batch(NamedTuple):
    index: NDArray[np.int64]  # each row's line or row number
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


def batch_rows(columns: Sequence[int]) -> int:
    return _BATCH_CELLS // max(len(columns), 4)
