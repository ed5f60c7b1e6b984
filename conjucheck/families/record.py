"""What conjucheck knows about one conjugate family."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conjucheck.arrays import Array
from conjucheck.case import Case
from conjucheck.claims.symbols import Mistake, Prior, Symbols, Values


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    make: Callable[[], Case]


@dataclass(frozen=True)
class ModelFault:
    """A right closed form beside a model with a slip in it."""

    slip: str
    named: str  # words that the report's hint must hold
    make: Callable[[], Case]


@dataclass(frozen=True)
class SamplerFault:
    """A way to spoil right draws, of shape (chain, draw, ...), of a case's one variable."""

    slip: str
    named: str
    make: Callable[[], Case]  # right, with a model
    spoil: Callable[[Array, Case, np.random.Generator], Array]


@dataclass(frozen=True)
class Notation:
    """What others call one of the family's symbols. Each is Markdown, or empty if it has none."""

    symbol: str
    prml: str = ""
    murphy: str = ""
    rasmussen: str = ""
    scipy: str = ""
    pymc: str = ""
    sklearn: str = ""


def rows_of(
    count: str, *data: str
) -> Callable[[Mapping[str, Any], NDArray[np.int_]], Mapping[str, Any]]:
    """`Family.rows`, where the first axis of each of `data` runs over `count` points."""

    def rows(inputs: Mapping[str, Any], index: NDArray[np.int_]) -> Mapping[str, Any]:
        return {**inputs, count: len(index), **{name: inputs[name][index] for name in data}}

    return rows


@dataclass(frozen=True, kw_only=True, eq=False)
class Family:
    name: str
    title: str
    examples: tuple[Example, ...]
    symbols: Symbols
    # The inputs of awkward problems, smallest first.
    problems: Callable[[Prior, np.random.Generator], Iterator[Mapping[str, Any]]]
    # The closed forms, read from the symbols, beside their twins. The first is the main one.
    cases: Callable[[Values], tuple[Case, ...]]
    mistakes: tuple[Mistake, ...]
    # A problem's inputs, cut down to the data points with the given indices.
    rows: Callable[[Mapping[str, Any], NDArray[np.int_]], Mapping[str, Any]]
    carry: Mapping[str, str]  # each symbol of the prior -> the posterior's that takes its place
    equations: tuple[str, ...]  # LaTeX: prior, likelihood, and then the results
    notation: tuple[Notation, ...] = ()
    model_faults: tuple[ModelFault, ...] = ()
    sampler_faults: tuple[SamplerFault, ...] = ()

    @property
    def model(self) -> tuple[str, ...]:
        """The equations of the prior and the likelihood."""
        return self.equations[:2]
