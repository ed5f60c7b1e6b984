"""A study's table as cells of text."""

from rich.cells import cell_len

from conjucheck.results import Table


def cells(table: Table) -> list[list[str]]:
    """The headings, and then the rows."""
    formats = table.columns.values()
    return [list(table.columns), *(list(map(_cell, row, formats)) for row in table.rows)]


def lines(table: Table) -> list[str]:
    """The same in aligned columns: text to the left and numbers to the right."""
    grid = cells(table)
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    aligns = [str.rjust if spec else str.ljust for spec in table.columns.values()]

    def line(row: list[str]) -> str:
        # Some characters take two cells, and some none.
        cells = zip(aligns, row, widths, strict=True)
        return "  ".join(align(c, w + len(c) - cell_len(c)) for align, c, w in cells).rstrip()

    return list(map(line, grid))


def _cell(value: object, spec: str) -> str:
    if isinstance(value, tuple):
        return "{} ({} to {})".format(*(format(part, spec) for part in value))
    return "" if value is None else format(value, spec)
