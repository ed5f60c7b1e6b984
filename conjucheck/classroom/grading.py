"""One submission's findings. Students' code runs here, so this belongs in a process of its own."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from conjucheck.claims.formula import Formula, circle
from conjucheck.classroom import python_work, syllabus, written_work
from conjucheck.classroom.scheme import Scheme
from conjucheck.classroom.submissions import Submission
from conjucheck.classroom.work import REMARK, Answer, remark
from conjucheck.errors import InputError
from conjucheck.notes import documents
from conjucheck.render.wording import printable
from conjucheck.results import Finding

_LONGEST_MESSAGE, _MOST_NUMBERS = 1_000, 10_000


def grade(submission: Submission, scheme: Scheme) -> list[Finding]:
    """Works on a copy in the current folder, where no classmate's file can shadow a module."""
    answers: list[Answer] = []
    copied = []
    for name, source in submission.files.items():
        try:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            copied.append(shutil.copyfile(source, name))
        except OSError as error:
            cause = error.strerror or "It is not a regular file"
            answers.append(remark(f"It cannot be read. {cause}.", file=name))
    for name in copied:
        try:
            answers += _answers(name, scheme)
        except InputError as error:
            answers.append(remark(str(error)))
    if not submission.files:
        answers.append(remark("The folder is empty."))
    return list(map(_bounded, _counted(_earned(answers, scheme), scheme)))


def _answers(name: str, scheme: Scheme) -> Iterator[Answer]:
    suffix = Path(name).suffix.lower()
    if suffix == ".py":
        return python_work.answers(name, scheme)
    if suffix in documents.SUFFIXES:
        return written_work.answers(name, scheme)
    message = "Not marked: this type of file is not supported. Hand in Python, or a note in LaTeX."
    return iter([remark(message, "skipped", file=name)])


def _earned(answers: Sequence[Answer], scheme: Scheme) -> Iterator[Finding]:
    """A formula is handed true values, so one that works back from a later result shows nothing."""
    order = scheme.family.symbols.quantities

    def borrowed(each: Answer) -> set[str]:
        name = each.finding.quantity
        later = set(order[order.index(name) :] if name in order else ())
        if (other := syllabus.inverse(name)) not in scheme.required:
            later.add(other)
        return later & set(each.uses)

    right = [each for each in answers if each.finding.verdict == "agrees"]
    sound: set[str] = set()
    while more := {each.finding.quantity for each in right if borrowed(each) <= sound} - sound:
        sound |= more
    links = {id(a): Formula(a.finding.quantity, a.uses, lambda *_: None) for a in right}
    for each in answers:
        link, owed = links.get(id(each)), sorted(borrowed(each) - sound)
        if link and (owed := owed or circle(link, list(links.values()))):
            message = f"It rests on {' and '.join(owed)}, which must be derived as well."
            yield replace(each.finding, verdict="skipped", message=message, hint=None)
        else:
            yield each.finding


def _counted(findings: Iterator[Finding], scheme: Scheme) -> Iterator[Finding]:
    """What was not asked for earns nothing, but a submission with an error does not agree."""
    asked = {REMARK, *(question.label for question in scheme.sheet.questions)}
    for finding in findings:
        if finding.quantity in asked or (finding.verdict == "disagrees" and not scheme.alone):
            yield finding


def _bounded(finding: Finding) -> Finding:
    """What leaves this process is no longer under its limits, so it must be small."""
    example, message = finding.counterexample, finding.message
    if example and np.size(example.observed) > _MOST_NUMBERS:
        example = replace(example, observed=None)
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[:_LONGEST_MESSAGE]} ..."
    return replace(finding, message=printable(message), counterexample=example)
