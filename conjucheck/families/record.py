"""What conjucheck knows about one conjugate family."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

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
    model_faults: tuple[ModelFault, ...] = ()
    sampler_faults: tuple[SamplerFault, ...] = ()
