"""The records' names, words and numbers, as they stand on a page."""

import re
from typing import Any

import numpy as np
from markupsafe import Markup, escape

from conjucheck.classroom import by_hand

_GREEK = dict(
    zip(
        "alpha beta gamma theta kappa lambda mu nu sigma tau phi Lambda Sigma Phi".split(),
        "αβγθκλμνστφΛΣΦ",
        strict=True,
    )
)
_LETTER = "|".join([*_GREEK, "[A-Za-z]"])
_NAME = re.compile(
    rf"\b(?P<letter>{_LETTER})(?P<square>2)?(?:_(?P<index>[0Nni]|ML|new|bar))?(?P<inverse>_inv)?"
    r"\b(?!-[a-z])"  # not the beta of beta-binomial
)
_POWER = re.compile(r"\^(-?\d|T)")
_CITATION = re.compile(r" \([^()]*PRML[^()]*\)|: PRML[^.]*\.\d+[^.]*")


def symbol(name: str) -> str:
    """LaTeX for a name such as `sigma2_N`. One that is a word stays as it is typed."""
    if not (parts := _NAME.fullmatch(name)):
        return r"\mathtt{" + name.replace("_", r"\_") + "}"
    letter, index = parts["letter"], parts["index"]
    letter = f"\\{letter}" if letter in _GREEK else letter
    if index == "bar":
        return rf"\overline{{{letter}}}"
    below = f"_{{{'*' if index == 'new' else index}}}" if index else ""
    return letter + below + ("^{-1}" if parts["inverse"] else "^2" if parts["square"] else "")


def uncited(meaning: str) -> str:
    """An equation's number would give the answer away."""
    return _CITATION.sub("", " ".join(meaning.split())).rstrip(".")


def prose(text: str) -> Markup:
    """Text with its Greek letters, subscripts and powers."""

    def lettered(parts: re.Match[str]) -> str:
        letter, index = _GREEK.get(parts["letter"], parts["letter"]), parts["index"]
        below = "\u0304" if index == "bar" else f"<sub>{index}</sub>" if index else ""
        above = "^-1" if parts["inverse"] else "^2" if parts["square"] else ""
        return letter + below.replace("new", "*") + above

    text = re.sub(r"\bln\b", "log", text)  # in a sans-serif face it reads as "In"
    text = _NAME.sub(lettered, escape(re.sub(r"(?<=\b[A-Z]) x (?=[A-Z]\b)", "\xa0×\xa0", text)))
    return Markup(_POWER.sub(lambda power: f"<sup>{power[1].replace('-', '−')}</sup>", text))


def number(value: Any) -> str:
    """LaTeX for a number, or for an array as whole numbers over one denominator."""
    whole, denominator = _over_one(value)
    if whole.ndim == 0:
        fraction = rf"{'-' * bool(whole < 0)}\frac{{{abs(whole)}}}{{{denominator}}}"
        return fraction if denominator > 1 else str(whole)
    factor = rf"\frac{{1}}{{{denominator}}}" if denominator > 1 else ""
    rows = r" \\ ".join(" & ".join(map(str, row)) for row in whole.reshape(len(whole), -1))
    return rf"{factor} \begin{{pmatrix}} {rows} \end{{pmatrix}}"


def literal(value: Any) -> str:
    """The same in Python."""
    if np.ndim(value):
        return f"[{', '.join(map(literal, value))}]"
    return str(by_hand.fraction(float(value))).replace("/", " / ")


def _over_one(value: Any) -> tuple[Any, int]:
    denominator = by_hand.denominator(value)
    return np.rint(np.asarray(value) * denominator).astype(int), denominator
