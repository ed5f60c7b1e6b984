"""The course's templates, filled in."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from functools import cache

from jinja2 import Environment

from conjucheck.lessons import markup
from conjucheck.lessons.lesson import Built, Lesson
from conjucheck.render import figures, pages
from conjucheck.report import Report

_ROWS = 5


def index(lessons: Sequence[Lesson]) -> str:
    return _environment().get_template("index.html").render(lessons=lessons)


def lesson(shown: Lesson, body: str, *, among: Sequence[Lesson], seed: int) -> str:
    neighbours, place = [None, *among, None], among.index(shown) + 1
    script = _environment().get_template("frames.js").render()
    return (
        _environment()
        .get_template("lesson.html")
        .render(
            lesson=shown,
            body=body,
            before=neighbours[place - 1],
            after=neighbours[place + 1],
            seed=seed,
            script=script,
            digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def part(macro: str, *content: object) -> str:
    return str(getattr(_environment().get_template("blocks.html").module, macro)(*content))


def check(
    report: Report,
    built: Built,
    stem: str,
    name: str,
    serials: Iterator[int],
    *,
    quantities: Sequence[str] = (),
) -> str:
    """A report in brief. The whole of it, and its figure, are added to `built`."""
    link = f"reports/{stem}-{name}.html"
    built.reports[link] = report
    pictures = figures.plotted(report.plots[:1], serials)
    for picture in pictures:
        built.figures[f"figures/{stem}/check-{name}.svg"] = picture.svg
    findings = [f for f in report.findings if not quantities or f.quantity in quantities]
    # Whitened coordinates, z(...), are not taught in the course.
    rows = [row for finding in findings for row in finding.rows if "z(" not in row.label]
    remarks = [finding.message for finding in findings if quantities and not finding.rows]
    return part("check", report, remarks, rows[:_ROWS], pictures, link)


@cache
def _environment() -> Environment:
    environment = pages.environment("conjucheck.lessons")
    environment.globals["markup"] = markup
    return environment
