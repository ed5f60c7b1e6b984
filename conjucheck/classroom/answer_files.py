"""The Python file that a student fills in, and the same file solved."""

import textwrap

import numpy as np

from conjucheck import templates
from conjucheck.classroom import by_hand, typesetting
from conjucheck.classroom.sheet import Question, Sheet


def starter(sheet: Sheet) -> str:
    return _file(sheet, solved=False)


def solution(sheet: Sheet) -> str:
    return _file(sheet, solved=True)


def body(sheet: Sheet, name: str) -> str:
    """The statements of the textbook's function for a quantity."""
    _, _, statements = templates.source(sheet.record.symbols[name]).rpartition('"""\n')
    return textwrap.dedent(statements).rstrip()


def _file(sheet: Sheet, solved: bool) -> str:
    task = "The solution: not to be handed out." if solved else "Fill this file in, and hand it in."
    blocks = [
        f'"""{sheet.record.title}. {task}"""\n\n'
        "import numpy as np\nfrom scipy import special\n\n"
        f'FAMILY = "{sheet.family}"\nSHEET = "{sheet.code}"',
        "# Derive. Keep each function's name. Its arguments are filled by name, with true values;\n"
        "# it may take any of the sheet's symbols, and the answer to any earlier question.\n"
        "# Vectors are one-dimensional NumPy arrays.",
        *(_function(sheet, question, solved) for question in sheet.part("derive")),
        f"# Compute. Write a fraction, or at least {by_hand.DIGITS} significant digits.\n"
        "# A vector is a list, and a matrix is a list of its rows.\n"
        + "\n".join(_computed(sheet, question, solved) for question in sheet.part("compute")),
        "# Find the slip. Give the first wrong line's letter, in quotes, and its right value.\n"
        + "\n".join(_slip(sheet, question, solved) for question in sheet.part("slip")),
    ]
    return "\n\n\n".join(blocks) + "\n"


def _function(sheet: Sheet, question: Question, solved: bool) -> str:
    name, symbols = question.quantity, sheet.record.symbols
    if solved:
        return templates.source(symbols[name]).rstrip()
    # In the order of the table, since the formula's own order would spell it out.
    arguments = ", ".join(each for each in symbols.public if each in symbols.uses(name))
    words = f'"""{question.number}. {typesetting.uncited(symbols[name].meaning)}."""'
    docstring = textwrap.fill(words, 100, initial_indent="    ", subsequent_indent="    ")
    return f"def {name}({arguments}):\n{docstring}\n    raise NotImplementedError"


def _computed(sheet: Sheet, question: Question, solved: bool) -> str:
    answer = sheet.answer(question)
    form = ("a number", "a vector", "a matrix")[np.ndim(answer)]
    value = typesetting.literal(answer) if solved else None
    return f"{question.variable} = {value}  # {question.quantity}, {form}"


def _slip(sheet: Sheet, question: Question, solved: bool) -> str:
    line = f'"{question.lines[question.quantity]}"' if solved else None
    value = typesetting.literal(sheet.answer(question)) if solved else None
    return f'{question.variable} = {{"line": {line}, "right": {value}}}'
