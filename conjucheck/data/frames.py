"""Data already in memory: a pandas or Polars frame, or a dict of columns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from conjucheck.data.reader import Batch, Reader, batch_rows
from conjucheck.errors import InputError


class _Frame(Reader):
    name = "the data"

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self.names = [str(name) for name in frame.columns]

    def place(self, index: int) -> str:
        return f"{self.name}, row {index} (counting from 0)"

    def batches(self, columns: Sequence[int]) -> Iterator[Batch]:
        length, step = len(self._frame), batch_rows(len(columns))
        for start in range(0, length, step):
            stop = min(start + step, length)
            arrays = [self._cells(j, slice(start, stop)) for j in columns]
            yield Batch(
                np.arange(start, stop),
                [a.combine_chunks() if isinstance(a, pa.ChunkedArray) else a for a in arrays],
            )

    def _cells(self, column: int, rows: slice) -> Any:
        raise NotImplementedError


class _Pandas(_Frame):
    def categories(self, column: int) -> Any:
        dtype = self._frame.dtypes.iloc[column]
        return _arrow(dtype.categories) if isinstance(dtype, pd.CategoricalDtype) else None

    def _cells(self, column: int, rows: slice) -> Any:
        series = self._frame.iloc[rows, column]
        if (levels := self.categories(column)) is None:
            return _arrow(series)
        codes = series.cat.codes.to_numpy()
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), levels)


class _Polars(_Frame):
    def categories(self, column: int) -> Any:
        dtype = self._frame.dtypes[column]
        return dtype.categories.to_arrow() if type(dtype).__name__ == "Enum" else None

    def _cells(self, column: int, rows: slice) -> Any:
        return self._frame.to_series(column)[rows].to_arrow()


def _arrow(values: Any) -> Any:
    """Objects of mixed or unusual types go by way of their text."""
    if values.dtype != object and not isinstance(values.dtype, pd.IntervalDtype):
        try:
            array = pa.array(values)
        except (pa.ArrowException, TypeError):
            pass
        else:
            return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    return pa.array([str(v) for v in values], pa.string(), mask=np.asarray(values.isna()))


def frame_reader(data: Any) -> Reader:
    if isinstance(data, Mapping):
        try:
            # By position: pandas would align Series on their indexes.
            data = pd.DataFrame({name: getattr(v, "array", v) for name, v in data.items()})
        except (ValueError, TypeError) as error:
            raise InputError(f"The columns must be flat and of one length: {error}.") from None
    if isinstance(data, pd.DataFrame):
        return _Pandas(data)
    kind = type(data)
    if kind.__module__.startswith("polars") and kind.__name__ in ("DataFrame", "LazyFrame"):
        return _Polars(data.collect() if kind.__name__ == "LazyFrame" else data)
    raise InputError(
        "The data must be a path, a pandas or Polars frame or a dict of columns, "
        f"not {kind.__name__}."
    )
