"""The sheet, its key and a student's feedback, each as one HTML file that needs no network."""

from collections.abc import Mapping
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from conjucheck.classroom import answer_files, by_hand, syllabus, typesetting
from conjucheck.classroom.sheet import Sheet
from conjucheck.classroom.work import REMARK
from conjucheck.render import counterexamples, mathml, wording
from conjucheck.results import Result

_MODEL = 2  # of a record's equations: the prior and the likelihood. The rest are answers.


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
        model=family.equations[:_MODEL],
        results=family.equations[_MODEL:],
        given=[name for name in symbols.public if name in given],
        body=answer_files.body,
        digits=by_hand.DIGITS,
    )


def feedback(result: Result, marks: Mapping[str, object]) -> str:
    """`marks` holds 1, 0 or None for each question."""
    return _page("feedback.html", result=result, marks=marks, remark=REMARK)


def _page(template: str, **content: object) -> str:
    return _environment().get_template(template).render(**content)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(f"conjucheck.{p}") for p in ("classroom", "render")]),
        autoescape=True,
        finalize=lambda value: (
            value if hasattr(value, "__html__") else wording.printable(str(value))
        ),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        counterexamples=counterexamples, mathml=mathml, typesetting=typesetting, wording=wording
    )
    return environment
