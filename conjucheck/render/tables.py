"""A finding's rows as cells of text, and which of them to show first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from conjucheck.render import numbers
from conjucheck.results import Row


@dataclass(frozen=True)
class Column:
    heading: str
    field: str  # of `Row`: the column is left out where no row has it
    cell: Callable[[Row], str]
    meaning: str = ""


_COLUMNS = (
    Column("closed form", "label", lambda row: numbers.exact(row.closed_form, row)),
    Column(
        "MCMC ± MCSE",
        "mcmc",
        numbers.estimate,
        "MCSE is the Monte Carlo standard error, which sets the digits shown.",
    ),
    Column(
        "z",
        "z",
        lambda row: numbers.number(row.z, "+z.1f" if size(row) < 1e3 else "+.0e"),
        "z is the error on the scale of a standard normal, and z(v) is v mapped to that scale.",
    ),
    Column(
        "gradient",
        "gradient",
        lambda row: "" if row.gradient is None else numbers.exact(row.gradient, row),
        "“Gradient” is the same number from the model's gradients alone.",
    ),
)


def columns(rows: Sequence[Row]) -> list[Column]:
    """The columns for which `rows` have something to show."""
    return [c for c in _COLUMNS if any(getattr(row, c.field) is not None for row in rows)]


def cells(rows: Sequence[Row]) -> list[list[str]]:
    """The headings, and then the rows."""
    shown = columns(rows)
    body = ([r.label + " (rejected)" * r.rejected, *(c.cell(r) for c in shown)] for r in rows)
    return [["entry", *(column.heading for column in shown)], *body]


def size(row: Row) -> float:
    """|z|, or zero where there is none."""
    return abs(row.z) if numbers.exists(row.z) else 0.0


def worst(rows: Sequence[Row], count: int) -> list[Row]:
    """`count` rows in their own order: the rejected ones, then those of largest |z|."""
    ranked = sorted(range(len(rows)), key=lambda i: (not rows[i].rejected, -size(rows[i])))
    return [rows[i] for i in sorted(ranked[:count])]
