"""The sheet, its key and a student's feedback, each as one HTML file that needs no network."""

from collections.abc import Mapping

from conjucheck.classroom import answer_files, by_hand, syllabus, typesetting
from conjucheck.classroom.sheet import Sheet
from conjucheck.classroom.work import REMARK
from conjucheck.render import pages
from conjucheck.results import Result


def sheet(sheet: Sheet, *, solved: bool) -> str:
    family = sheet.record
    symbols, derived = family.symbols, [question.quantity for question in sheet.part("derive")]
    given = {name for each in derived for name in symbols.uses(each)}
    given |= {name for question in sheet.questions for name in question.inputs or ()}
    given = set(syllabus.beneath(symbols, given)) - set(derived)
    return _page(
        "sheet.html",
        sheet=sheet,
        solved=solved,
        model=family.model,
        results=family.equations[len(family.model) :],
        given=[name for name in symbols.public if name in given],
        body=answer_files.body,
        digits=by_hand.DIGITS,
    )


def feedback(result: Result, marks: Mapping[str, object]) -> str:
    """`marks` holds 1, 0 or None for each question."""
    return _page("feedback.html", result=result, marks=marks, remark=REMARK)


def _page(template: str, **content: object) -> str:
    return pages.fill("conjucheck.classroom", template, typesetting=typesetting, **content)
