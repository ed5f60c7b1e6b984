"""The table in a spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from itertools import batched, islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from conjucheck.data.reader import Batch, Reader, batch_rows
from conjucheck.errors import InputError
from conjucheck.text_layout import COMMENT, SAMPLE_ROWS, Row, find_header, is_number

MOST_UNPACKED_BYTES = 1_000_000_000
MOST_CELLS = 50_000_000

_RANGE = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


class Workbook(Reader):
    """The first visible sheet with a table of numbers, or else the first with anything."""

    def __init__(self, path: Path, name: str) -> None:
        _refuse_large(path, name)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        titles = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        filled = []
        for title in titles:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            if rows := list(islice(_rows(sheet), SAMPLE_ROWS)):
                filled.append((title, sheet, rows))
                if sum(row.reach > 1 and any(map(is_number, row.cells)) for row in rows) > 1:
                    filled.reverse()
                    break
        if not filled:
            raise InputError(f"{name} has no sheet with anything in it.")
        title, self._sheet, rows = filled[0]
        self.name = f"{name}, sheet {title!r}" if len(titles) > 1 else name
        self._header = find_header(rows, f"{self.name}, row")
        self.names = self._header.cells

    def batches(self, columns: Sequence[int]) -> Iterator[Batch]:
        rows = (row for row in _rows(self._sheet) if row.line > self._header.line)
        some: Sequence[Row] = ()
        for some in batched(rows, batch_rows(self._sheet.width) // 4):
            yield Batch.of(some, columns)
        self.refuse_total([";".join(row.cells) for row in some[-SAMPLE_ROWS:]], some[-1].line)


def _rows(sheet: Any) -> Iterator[Row]:
    for line, values in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        # A float's text gives the same float back.
        row = Row(line, [str(v).removesuffix(".0") if type(v) is float else str(v) for v in values])
        if row.reach > bool(COMMENT.match(row.cells[0])):
            yield row


def _refuse_large(path: Path, name: str) -> None:
    size, cells = path.stat().st_size, 0
    if is_zipfile(path):
        with ZipFile(path) as archive:
            size = sum(item.file_size for item in archive.infolist())
            # A sheet is held as a full grid, out to its farthest cell.
            for item in (item for item in archive.namelist() if "worksheets/" in item):
                with archive.open(item) as part:
                    if match := _RANGE.search(part.read(4096)):
                        width = sum((c - 64) * 26**k for k, c in enumerate(match[1][::-1]))
                        cells = max(cells, width * int(match[2]))
    if size > MOST_UNPACKED_BYTES or cells > MOST_CELLS:
        raise InputError(
            f"{name} unpacks to {size / 1e6:,.0f} MB and spans {cells:,} cells, and the limits for "
            f"a workbook are {MOST_UNPACKED_BYTES / 1e6:,.0f} MB and {MOST_CELLS:,} cells. "
            "Save the table as CSV or Parquet."
        )
