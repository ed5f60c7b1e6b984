"""A report as CSV: a line for each finding, and then one for each of its numbers."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields

from conjucheck.render import wording
from conjucheck.results import Result, Row

_OF_A_FINDING = (
    "part",
    "quantity",
    "variable",
    "route",
    "verdict",
    "blame",
    "file",
    "cell",
    "line",
)
_WORDS = ("formula", "message", "hint", "correction", "value")
_ACTIVE = re.compile(r"(^|; ?)(\"?[-=+@＝＋－＠])")


def render(result: Result) -> str:
    return table(_lines(result))


def table(lines: Iterable[Iterable[object]]) -> str:
    """CSV in which no text becomes a formula. The byte-order mark tells Excel that it is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, line) for line in lines)
    return f"\ufeff{text.getvalue()}"


def _lines(result: Result) -> Iterator[tuple[object, ...]]:
    numbers = [field.name for field in fields(Row)]
    yield (*_OF_A_FINDING, *numbers, *_WORDS)
    blank = [None] * len(numbers)
    whole = {"quantity": result.title, "route": "report", "message": result.summary}
    whole |= {"verdict": result.verdict, "blame": result.blame or ""}
    yield (*map(whole.get, _OF_A_FINDING), *blank, *map(whole.get, _WORDS))
    for finding in result.findings:
        own = [getattr(finding, name) for name in _OF_A_FINDING]
        yield (*own, *blank, *map(vars(finding).get, _WORDS))
        yield from ((*own, *astuple(row), *[None] * len(_WORDS)) for row in finding.rows)
    for owner in (result, *result.parts):
        for each in owner.tables:
            for first, *values in each.rows:
                for heading, value in zip(list(each.columns)[1:], values, strict=True):
                    cell: dict[str, object] = {
                        "part": "" if owner is result else owner.title,
                        "route": "table",
                    }
                    cell |= {"quantity": each.title, "variable": heading, "label": first}
                    cell["value"] = value[0] if isinstance(value, tuple) else value
                    yield tuple(map(cell.get, (*_OF_A_FINDING, *numbers, *_WORDS)))


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = " ".join(wording.printable(value).split())
    # Where a spreadsheet splits at semicolons, what follows one starts a cell too.
    return _ACTIVE.sub(r"\1'\2", text)
