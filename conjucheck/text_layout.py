"""How a table is laid out in text: its encoding, separator, header, rows and decimal mark."""

import codecs
import csv
import json
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from conjucheck.errors import InputError

MISSING = ("", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?", "#N/A", "<NA>", r"\N")
SAMPLE_ROWS = 500
_SAMPLE_CHARACTERS = 1_000_000

# In order of preference: between tabs or semicolons, a comma is a decimal mark.
_DELIMITERS = "\t;|, "
# A Markdown fence is as good as a comment; a spreadsheet's #N/A or #NUM! is a bad cell.
COMMENT = re.compile(r'\s*(```|"?#(?!N/A|[A-Z/0]+[!?]))')
_EMPTY = r'[\s,;|"\x1a]*$|[\s|+:]*[-=]{3}[-=\s|+:]*$'  # or a rule under the header
_SKIPPED = re.compile(f"{COMMENT.pattern}|{_EMPTY}")
# In a first column of labels, "#12" is one more label.
_SKIPPED_AMONG_LABELS = re.compile(rf'(?!"?#[^#\s].*[\t;|,])(?:{_SKIPPED.pattern})')
_FRACTION = re.compile(r"[-+−]?\d*([.,])\d+([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


def _windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# An error handler, as the first byte that is not UTF-8 may come anywhere in a stream.
codecs.register_error("conjucheck.cp1252", _windows)


def codec(start: bytes) -> tuple[str, str]:
    """The encoding and the error handler for a file that starts with these bytes."""
    return json.detect_encoding(start), "conjucheck.cp1252"


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def reach(self) -> int:
        """How many cells there are up to the last that is not empty."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1].strip()), 0)


@dataclass(frozen=True)
class Layout:
    source: str
    delimiter: str  # a space stands for any run of spaces and tabs
    skipped: re.Pattern[str] = _SKIPPED  # the lines that hold no row
    names: Sequence[str] = ()
    header_line: int = 0
    decimal: str | None = None  # None if the first rows do not show it

    def place(self, line: int) -> str:
        return f"{self.source}, line {line}"

    def split(self, lines: Iterable[str], first: int = 1) -> Iterator[Row]:
        """The rows in these lines, the header and titles among them."""
        start = 0  # of the row being read, since a quoted cell may run on

        def feed() -> Iterator[str]:
            nonlocal start
            for number, line in enumerate(lines, first):
                if start or not self.skipped.match(line):
                    start = start or number
                    spaced = line.replace("\t", " ") if self.delimiter == " " else line
                    yield spaced.strip(" ") + "\n"
            if start:
                raise csv.Error("the row does not end")

        try:
            for cells in csv.reader(feed(), delimiter=self.delimiter, skipinitialspace=True):
                yield Row(start, cells)
                start = 0
        except csv.Error as error:
            raise InputError(f"{self.place(start)}: {error}. Is a quote left open?") from None

    def rows(self, lines: Iterable[str], first: int = 1) -> Iterator[Row]:
        """The rows under the header, each with a cell for every name."""
        width = len(self.names)
        rows = (row for row in self.split(lines, first) if row.line > self.header_line)
        for row in rows:
            if not row.reach <= width <= len(row.cells):
                last = len(row.cells) < width and next(rows, None) is None
                hint = " Was the file cut short? If it is a note, start it with #." * last
                raise InputError(
                    f"{self.place(row.line)} has {len(row.cells)} of the header's {width} cells: "
                    f"{self.delimiter.join(row.cells)!r:.60}.{hint}"
                )
            yield row


def find_layout(lines: Sequence[str], source: str, delimiter: str | None = None) -> Layout:
    """From the lines of a file, or its first ones."""
    if any("\0" in line for line in lines[:SAMPLE_ROWS]):
        raise InputError(f"{source} is not a text file.")
    skipped = _SKIPPED if len(_sample(lines, _SKIPPED)) > 1 else _SKIPPED_AMONG_LABELS
    sample = _sample(lines, skipped)
    return _completed(Layout(source, delimiter or _sniff(sample), skipped), lines, len(sample))


def _sample(lines: Sequence[str], skipped: re.Pattern[str]) -> list[str]:
    sample, size = list[str](), 0
    for line in islice((line for line in lines if not skipped.match(line)), SAMPLE_ROWS):
        if size < _SAMPLE_CHARACTERS or len(sample) < 5:
            sample.append(line)
            size += len(line)
    return sample


def _completed(layout: Layout, lines: Sequence[str], count: int) -> Layout:
    rows = list(islice(layout.split(lines), count))
    # numpy.savetxt writes the header as a comment, and a column may be named "#".
    above = rows[0].line - 1 if rows else 0
    if above and any(map(is_number, rows[0].cells)):
        text = lines[above - 1].replace('"', "")
        if text.startswith("#"):
            named = layout.split([text[1:]], above)
            rows[:0] = [row for row in named if row.reach == rows[0].reach]
    spaced = {row.line for row in rows if ", " in re.sub('"[^"]*"', "", lines[row.line - 1])}
    prose = spaced if layout.delimiter == "," and 2 * len(spaced) < len(rows) else ()
    header = find_header(rows, f"{layout.source}, line", layout.delimiter, prose)
    body = [row.cells for row in rows if row.line > header.line]
    labelled = not any(is_number(cells[0]) for cells in body)
    return replace(
        layout,
        skipped=_SKIPPED_AMONG_LABELS if labelled else layout.skipped,
        names=header.cells,
        header_line=header.line,
        decimal=decimal_mark(cell.strip() for cells in body for cell in cells),
    )


def find_header(
    rows: Sequence[Row], where: str, delimiter: str = "", prose: Container[int] = ()
) -> Row:
    """The names among the first rows.

    `where` precedes a row's number in a message; `prose` has the lines punctuated as sentences.
    """
    if len(rows) < 2:
        raise InputError(f"{where.rpartition(', ')[0]} has no rows of numbers under a header.")
    body = rows[len(rows) // 2 :]
    usual, width = _commonest(r.reach for r in body), _commonest(len(r.cells) for r in body)
    wide = [row for row in rows if usual <= row.reach <= width]
    body = [row for row in body if row.reach <= len(row.cells) == width]
    numeric = [j for j in range(width) if 2 * sum(is_number(r.cells[j]) for r in body) > len(body)]
    # A title may be as wide as the table. Between spaces, nothing in the line itself tells.
    while (
        len(wide) > 2
        and _could_name(wide[1], numeric)
        and (
            wide[0].line in prose or (delimiter == " " and len(numeric) > 1) or _is_title(*wide[:3])
        )
    ):
        del wide[0]
    first = wide[0]
    if not (numeric and all(j < first.reach and is_number(first.cells[j]) for j in numeric)):
        if first is rows[-1]:
            raise InputError(f"{where} {first.line} is a header with no rows under it.")
        return _names(first)
    start = rows.index(first)
    if not start:
        raise InputError(
            f"{where} {first.line} holds numbers where the names of the columns should be. "
            "Add a header line."
        )
    above = rows[start - 1]
    # R's write.table gives its row names no cell in the header. Between commas, the extra cell
    # may as well be the decimals of a number.
    firsts = {row.cells[0] for row in rows[start:]}
    named = {cell for cell in firsts if cell.isdecimal() or not is_number(cell)}
    if above.reach == usual - 1 and len(named) == len(rows) - start and delimiter not in ",":
        return _names(Row(above.line, ["", *above.cells]))
    if above.reach > usual and delimiter != " ":
        return _names(above)  # the rows are at fault
    raise InputError(
        f"{where} {above.line} names {above.reach} of the {usual} cells of a row. Name each "
        "column, and quote a name that holds the separator; decimal commas need semicolons or "
        "tabs between the cells."
    )


def _names(row: Row) -> Row:
    return Row(row.line, [cell.strip() for cell in row.cells[: row.reach]])


def _commonest(counts: Iterable[int]) -> int:
    return max(Counter(counts).items(), key=lambda item: item[::-1])[0]


def _could_name(row: Row, numeric: Sequence[int]) -> bool:
    names = _names(row).cells
    # The first column may be an index, which has no name.
    named = [
        j < len(names) and names[j] not in MISSING for j in numeric if j or row.cells[0].strip()
    ]
    return bool(named) and all(named) and not any(map(is_number, names))


def _is_title(row: Row, second: Row, third: Row) -> bool:
    cells = _names(row).cells
    return (
        second.line - row.line > third.line - second.line
        or "".join(cells[:1]).endswith(":")
        or ("" in cells[1:] and "" not in _names(second).cells[1:])
        or any(map(is_number, cells))
    )


def _sniff(lines: Sequence[str]) -> str:
    # From the middle, clear of titles and of a last line that was cut short.
    middle = lines[len(lines) // 2 : -1][:100] or lines[-1:]
    plain = [re.sub('"[^"]*"|[\'"]', "x", line) for line in middle]
    # Decimal commas between spaces would pass for separators.
    words = [line.split() for line in plain]
    marked = (w for line in (*lines[:1], *plain) for w in line.split() if re.search("[,;|]", w))
    if (
        len({len(some) for some in words}) == 1
        and len(words[0]) > 1
        and all("\t" not in line for line in plain)
        and all(map(_FRACTION.fullmatch, marked))
    ):
        return " "
    sample = "\n".join(re.sub(" +", " ", line).strip(" ") for line in plain)
    # In a short file, a mark inside a text cell may look as regular as the separator.
    bare = "\n".join(middle).replace('"', "")
    marks = "".join(m for m in _DELIMITERS if any(map(is_number, re.split(f"[\n{m}]", bare))))
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        return sniffer.sniff(sample, marks or _DELIMITERS).delimiter
    except csv.Error:  # a single column, or ragged rows
        return next((mark for mark in "\t;" if all(mark in line for line in middle)), ",")


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these cells show. Alone, 1,234 shows none, and 1.234 a point."""
    marks = Counter(
        (match[1], bool(_GROUPED.fullmatch(cell)))
        for cell in cells
        if (match := _FRACTION.fullmatch(cell))
    )
    if marks[",", False] > marks[".", False]:
        return ","
    return "." if marks[".", False] or marks[".", True] else None


def number(cell: str, decimal: str | None = None) -> float | None:
    if "_" in cell or (decimal == "," and "." in cell):
        return None
    try:
        return float((cell.replace(",", ".") if decimal == "," else cell).replace("−", "-"))
    except ValueError:
        return None


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return number(cell.replace(",", ".")) is not None


def fault(cell: str) -> str:
    """Why a cell was not read as a number."""
    if not cell:
        return "the cell is empty."
    if re.search("[.,]", cell) and number(re.sub("[.,]", "", cell)) is not None:
        return (
            f"the {'comma' if ',' in cell else 'point'} in {cell!r:.60} may mark decimals or "
            "thousands. Save the numbers with one decimal mark throughout and no thousands "
            "separator."
        )
    return f"{cell!r:.60} is not a number."
