"""A report as CSV: a line for each finding, and then one for each of its numbers."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields

from conjucheck.render import wording
from conjucheck.results import Result, Row, Table

_OF_A_FINDING = "part quantity variable route verdict blame file cell line".split()
_WORDS = "formula message hint correction".split()
_COLUMNS = (*_OF_A_FINDING, *(field.name for field in fields(Row)), *_WORDS, "value")
_ACTIVE = re.compile(r"(^|; ?)(\"?[-=+@＝＋－＠])")


def render(result: Result) -> str:
    return table([_COLUMNS, *(map(line.get, _COLUMNS) for line in _lines(result))])


def table(lines: Iterable[Iterable[object]]) -> str:
    """CSV in which no text becomes a formula. The byte-order mark tells Excel that it is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, line) for line in lines)
    return f"\ufeff{text.getvalue()}"


def _lines(result: Result) -> Iterator[dict[str, object]]:
    whole = {"quantity": result.title, "route": "report", "message": result.summary}
    yield {**whole, "verdict": result.verdict, "blame": result.blame}
    for finding in result.findings:
        own = {name: getattr(finding, name) for name in _OF_A_FINDING}
        yield own | {name: getattr(finding, name) for name in _WORDS}
        yield from (own | vars(row) for row in finding.rows)
    for each in result.tables:
        yield from _cells(each, None)
    for part in result.parts:
        for each in part.tables:
            yield from _cells(each, part.title)


def _cells(study: Table, part: str | None) -> Iterator[dict[str, object]]:
    place = {"part": part, "quantity": study.title, "route": "table"}
    for label, *values in study.rows:
        for heading, value in zip(list(study.columns)[1:], values, strict=True):
            estimate = value[0] if isinstance(value, tuple) else value
            yield {**place, "variable": heading, "label": label, "value": estimate}


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = " ".join(wording.printable(value).split())
    # Where a spreadsheet splits at semicolons, what follows one starts a cell too.
    return _ACTIVE.sub(r"\1'\2", text)
