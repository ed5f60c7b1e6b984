"""`mark`: judge a folder of students' work against what their teacher requires."""

import signal
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from conjucheck import checking
from conjucheck.classroom import grading, isolation, submissions
from conjucheck.classroom.isolation import Stopped
from conjucheck.classroom.marks import Marks, marks
from conjucheck.classroom.scheme import scheme
from conjucheck.classroom.work import remark
from conjucheck.notes import documents
from conjucheck.notes import notation as notations
from conjucheck.render.wording import printable
from conjucheck.results import Finding
from conjucheck.settings import checked_seed, within

type Place = str | PathLike[str]

TIME_LIMIT = 10.0


def mark(
    folder: Place,
    *,
    key: Place | None = None,
    only: Collection[str] = (),
    family: str | None = None,
    prior: str | None = None,
    time_limit: float | None = None,
    seed: int | None = 0,
    notation: str | None = None,
    symbols: Mapping[str, str] | Collection[str] = (),
    macros: Collection[Place] | Place = (),
    ignore: Collection[Place] | Place = (),
) -> Marks:
    """Mark each file in `folder`, and each folder in it. Python files run with your rights.

    With neither `key` nor `only`, the parameters of the family's posterior are required.
    `save("marks.csv")` on the result writes the marks, and a page of feedback for each submission.

    Args:
        folder: The submissions, or one file.
        key: The folder that `exercises` wrote. Its sheet's questions are required.
        only: Require these quantities, and judge no others.
        family: Whose symbols the formulas use. Default: "regression". A file's own is ignored.
        prior: As for `check`. Default: "general". A file's own is ignored.
        time_limit: The seconds that one submission may take. Default: 10.
        seed: Of the problems on which formulas are tried.
        notation: As for `check`.
        symbols: As for `check`.
        macros: As for `check`.
        ignore: Files and folders in `folder` that are no submissions.
    """
    seconds = within("time_limit", TIME_LIMIT if time_limit is None else time_limit, 0.1, 86_400)
    reading = checking.reading_of(notation, symbols, macros, prior, checked_seed(seed))
    # A fault in the teacher's options must not become a fault in every row.
    notations.overrides(reading.symbols)
    documents.of_latex("", reading.macros)
    if notation is not None:
        notations.named(notation, ())
    reading = replace(reading, macros=tuple(str(Path(each).resolve()) for each in reading.macros))
    key_path = None if key is None else Path(key).expanduser()
    terms = scheme(key_path, family, checking.several(only), reading)
    ignored = [*map(Path, checking.several(ignore) + reading.macros), *filter(None, [key_path])]
    handed_in = submissions.find(Path(folder).expanduser().absolute(), ignored)
    outcomes = isolation.each(
        partial(grading.grade, scheme=terms),
        handed_in,
        list[Finding],
        preload=grading.__name__,
        seconds=seconds,
    )
    found = {
        submission.name: [_stopped(outcome, seconds)] if isinstance(outcome, Stopped) else outcome
        for submission, outcome in zip(handed_in, outcomes, strict=True)
    }
    return marks(printable(str(folder)), found, terms)


def _stopped(outcome: Stopped, seconds: float) -> Finding:
    if outcome.status is None:
        message = f"It was stopped at the time limit of {seconds:g} s."
    elif outcome.status < 0:
        message = f"Its process crashed: {signal.strsignal(-outcome.status)}."
    else:
        message = f"Its process ended early, with status {outcome.status}."
    return remark(message).finding
