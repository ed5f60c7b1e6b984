"""A Parquet file, a few pages at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from pyarrow.parquet import ParquetFile

from conjucheck.data.reader import Batch, Reader, batch_rows


class Parquet(Reader):
    def __init__(self, path: Path, name: str) -> None:
        self.name, self._path = name, path
        with ParquetFile(path) as file:
            self.names = file.schema_arrow.names

    def batches(self, columns: Sequence[int]) -> Iterator[Batch]:
        names, first = [self.names[j] for j in columns], 1
        # With no buffer size, or with pre-buffering, Arrow loads whole row groups.
        with ParquetFile(self._path, buffer_size=1 << 16, pre_buffer=False) as file:
            for batch in file.iter_batches(
                batch_rows(len(columns)), columns=names, use_threads=False
            ):
                yield Batch(np.arange(first, first + len(batch)), [batch[name] for name in names])
                first += len(batch)
