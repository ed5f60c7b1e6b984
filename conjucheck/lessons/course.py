"""`learn`: write the course."""

import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from conjucheck.errors import unknown
from conjucheck.lessons import field_guide, pages, running
from conjucheck.lessons.folder import Folder
from conjucheck.lessons.lesson import FAMILIES, LESSONS, Lesson
from conjucheck.render import html, svg
from conjucheck.report import Report
from conjucheck.settings import checked_seed

_INDEX = "index.html"


@dataclass(frozen=True)
class Course:
    index: Path  # the page to open
    files: tuple[Path, ...]  # all that were written
    reports: Mapping[str, tuple[Report, ...]]  # each lesson's checks, by its name


def learn(
    folder: str | PathLike[str] = "course",
    *,
    lessons: Collection[str | int] | str | int = (),
    seed: int | None = 0,
    svg: bool = False,
) -> Course:
    """Write a course on conjugacy, as HTML pages that need no network.

    Args:
        folder: Where to write. Only files that an earlier run wrote, unedited, are replaced.
        lessons: Names or numbers of the lessons to build. Default: all of them.
        seed: Sets the data and the draws. None takes a fresh one.
        svg: Also save every frame of every figure as a file, for slides.
    """
    chosen, seed, home = _chosen(lessons), checked_seed(seed), Folder(folder)
    home.check([_INDEX, *(lesson.page for lesson in chosen)])  # before the slow work
    present = [each for each in LESSONS.values() if each in chosen or home.holds(each.page)]
    contents: dict[str, str] = {}
    reports = {}
    for lesson in chosen:
        if sys.stderr.isatty():
            print(f"Lesson {lesson.number}: {lesson.title}", file=sys.stderr)
        built = (field_guide if lesson is FAMILIES else running).run(lesson, seed)
        reports[lesson.name] = tuple(built.reports.values())
        contents |= {name: html.render(report) for name, report in built.reports.items()}
        if svg:
            contents |= _slides(built.figures)
        contents[lesson.page] = pages.lesson(lesson, built.html, among=present, seed=seed)
    contents[_INDEX] = pages.index(present)
    return Course(home.path / _INDEX, home.write(contents), reports)


def _slides(figures: Mapping[str, str]) -> dict[str, str]:
    return {name: svg.standalone(markup) for name, markup in figures.items()}


def _chosen(asked: Collection[str | int] | str | int) -> list[Lesson]:
    numbers = {key: each.name for each in LESSONS.values() for key in (str(each.number), each.stem)}
    several = [asked] if isinstance(asked, str | int) else asked
    names = [numbers.get(str(name), str(name)) for name in several]
    for name in names:
        if name not in LESSONS:
            raise unknown("lesson", name, LESSONS)
    return [lesson for lesson in LESSONS.values() if not names or lesson.name in names]
