"""A student's answers to "compute" and "find the slip"."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from conjucheck.checks import trials
from conjucheck.claims import python_file
from conjucheck.classroom import by_hand, typesetting
from conjucheck.classroom.sheet import Question, Sheet
from conjucheck.classroom.work import Answer, answer
from conjucheck.render import wording


def answers(
    path: str, tree: ast.Module, namespace: Mapping[str, Any], sheet: Sheet
) -> Iterator[Answer]:
    lines = python_file.definitions(tree)
    for question in sheet.questions:
        given = namespace.get(question.variable)
        parts = given.values() if isinstance(given, Mapping) else [given]
        if question.kind != "derive" and any(part is not None for part in parts):
            judge = _slip if question.kind == "slip" else _value
            line = lines.get(question.variable, [None])[-1]
            yield Answer(replace(judge(sheet, question, given).finding, file=path, line=line))


def _value(sheet: Sheet, question: Question, given: Any) -> Answer:
    right = sheet.answer(question)
    try:
        numbers = trials.numbers(_unquoted(given), right)
    except (TypeError, ValueError, ArithmeticError):
        message = f"The value of {question.quantity} is not a number, or a list of numbers."
        return answer(question.label, "inconclusive", message)
    if by_hand.matches(numbers, right):
        return answer(question.label, "agrees", "Right.")
    values = sheet.values(question)
    slips = dict.fromkeys(
        mistake.slip
        for mistake in sheet.record.mistakes
        for everywhere in (False, True)
        for wrong in [
            by_hand.worked(mistake.reaching, question.quantity, (), values, everywhere=everywhere)
        ]
        if wrong is not None and by_hand.matches(numbers, wrong)
    )
    hint = f"This slip gives the same numbers: {'; or '.join(slips)}." if slips else None
    if not slips and not by_hand.plainly_differs(numbers, right):
        hint = f"It is close. Keep fractions to the end, and give {by_hand.DIGITS} digits or more."
    shown = f"{wording.counted(numbers.size, 'number')} in a list"
    if numbers.shape == right.shape:
        shown = np.array2string(numbers, separator=", ", formatter={"all": "{:.4g}".format})
    message = f"{question.quantity} is {typesetting.literal(right)}, not {' '.join(shown.split())}."
    return answer(question.label, "disagrees", message, hint=hint)


def _unquoted(given: Any) -> Any:
    """Fractions as floats, also those written as text, such as "11/3"."""
    if isinstance(given, list | tuple):
        return list(map(_unquoted, given))
    exact = isinstance(given, str | Fraction)
    return float(Fraction(str(given).replace(" ", ""))) if exact else given


def _slip(sheet: Sheet, question: Question, given: Any) -> Answer:
    if not isinstance(given, Mapping) or given.get("line") is None:
        message = 'It names no line. Write it as {"line": "z", "right": 2 / 3}.'
        return answer(question.label, "inconclusive", message)
    letter, slip = question.lines[question.quantity], f"The slip: {question.slip}."
    line = str(given["line"]).strip(" ().")
    if line.lower() != letter and line != question.quantity:
        message = f"The first wrong line is ({letter}), {question.quantity}, and not ({line:.20})."
        return answer(question.label, "disagrees", message, hint=slip)
    value = _value(sheet, question, given.get("right")).finding
    message = "Right." if value.verdict == "agrees" else f"The line is right. {value.message}"
    return answer(question.label, value.verdict, message, hint=slip)
