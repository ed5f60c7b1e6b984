"""Starter files for `conjucheck check --template`."""

import inspect
from importlib.resources import files

from conjucheck.claims.symbols import Symbol
from conjucheck.errors import unknown
from conjucheck.families import FAMILIES
from conjucheck.families.record import Family

_FILES = ("derivation", "wrapper", "model", "gibbs")
NAMES = (*_FILES, *FAMILIES)


def template(name: str) -> str:
    """A file that agrees as it stands: one of the examples, or a family's textbook formulas."""
    if name not in NAMES:
        raise unknown("template", name, NAMES, {"sklearn": "wrapper", "formulas": "derivation"})
    if name in FAMILIES:
        return _derivation(FAMILIES[name])
    return _plain(files("conjucheck.examples").joinpath(f"{name}.py").read_text(encoding="utf-8"))


def source(symbol: Symbol) -> str:
    """A quantity's textbook formula, in Python."""
    assert symbol.textbook is not None
    return _plain(inspect.getsource(symbol.textbook))


def _plain(text: str) -> str:
    # The annotations serve the type checker, and would only puzzle a newcomer.
    for noise in ("from typing import Any\n\n", ": Any", " -> Any"):
        text = text.replace(noise, "")
    return text


def _derivation(family: Family) -> str:
    symbols = family.symbols
    inputs = [name for name in symbols.public if name not in symbols.quantities]
    sources = [source(symbols[name]) for name in symbols.quantities]
    header = [
        f'"""{family.title}. Keep the formulas that you want checked, and write them your way.',
        "",
        "Arguments are filled by name, from the quantities below and these inputs:",
        *(f"    {name}: {symbols[name].meaning}" for name in inputs),
        '"""',
        "",
        "import numpy as np",
        *(["from scipy import special"] if any("special." in text for text in sources) else []),
        "",
        f'FAMILY = "{family.name}"',
        "",
    ]
    return "\n\n".join(["\n".join(header), *sources])
