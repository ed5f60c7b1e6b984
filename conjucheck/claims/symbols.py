"""A family's symbols, and their true values on a problem. Functions take symbols by name."""

import inspect
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import analytic
from conjucheck.errors import unknown

type Function = Callable[..., Any]


@cache
def arguments(function: Function) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


@dataclass(frozen=True)
class Symbol:
    """An input of a problem or, if it has a `textbook` formula, a quantity that can be claimed."""

    name: str  # one that starts with an underscore is a step that users do not see
    meaning: str = ""
    value: Function | None = None  # the true value, by `analytic`; None where the problem gives it
    textbook: Function | None = None  # the same, as a derivation would write it
    aliases: tuple[str, ...] = ()  # other names that people give it


class Symbols(dict[str, Symbol]):
    def __init__(self, *symbols: Symbol) -> None:
        super().__init__({symbol.name: symbol for symbol in symbols})

    @property
    def public(self) -> list[str]:
        return [name for name in self if not name.startswith("_")]

    @property
    def quantities(self) -> list[str]:
        return [name for name, symbol in self.items() if symbol.textbook]

    def uses(self, quantity: str) -> tuple[str, ...]:
        """The symbols in a quantity's textbook formula."""
        textbook = self[quantity].textbook
        return arguments(textbook) if textbook else ()


def quantity(textbook: Function, value: Function, *aliases: str) -> Symbol:
    """The symbol that a textbook formula is named for and describes in its docstring."""
    return Symbol(textbook.__name__, inspect.getdoc(textbook) or "", value, textbook, aliases)


class Undefined(Exception):
    """A symbol has no value on this problem, as w_ML has none with fewer points than weights."""


@dataclass(frozen=True)
class Values:
    """The symbols' values on one problem, computed when asked for."""

    symbols: Symbols
    inputs: Mapping[str, Any]
    claimed: Mapping[str, Any] = field(default_factory=dict)  # shown in place of the true ones
    _known: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.claimed[name] if name in self.claimed else self.true(name)

    def true(self, name: str) -> Any:
        if name in self.inputs:
            return self.inputs[name]
        if name not in self._known:
            function = self.symbols[name].value if name in self.symbols else None
            if function is None:
                raise Undefined(name)
            try:
                self._known[name] = self.call(function)
            except analytic.InputError as error:
                raise Undefined(name) from error
        return self._known[name]

    def call(self, function: Function) -> Any:
        return function(*map(self.true, arguments(function)))

    def following(self, name: str, changed: Mapping[str, Any], kept: Collection[str]) -> Any:
        """`name` by the textbook, had the `changed` symbols those values. `kept` ones stay true."""
        function = self.symbols[name].textbook
        if name in changed:
            return changed[name]
        if function is None or name in kept:
            return self.true(name)
        return function(*(self.following(each, changed, kept) for each in arguments(function)))


@dataclass(frozen=True)
class Mistake:
    """A slip that people make in the formula for `quantity`."""

    quantity: str
    slip: str  # in words, to follow "Likely slip:"
    formula: Function
    misread: str | None = None  # `formula` gives the value that is taken for this symbol instead

    def planted(self, values: Values) -> Any:
        """The quantity with this slip in it, from the true values of all the other symbols."""
        wrong = values.call(self.formula)
        if self.misread is None:
            return wrong
        kept = values.symbols.uses(self.quantity)
        return values.following(self.quantity, {self.misread: wrong}, kept)

    def reaching(
        self, quantity: str, kept: Collection[str], values: Values, *, everywhere: bool
    ) -> Any:
        """What the slip does to a formula for `quantity` that is handed only the `kept` symbols."""
        if everywhere and self.misread:
            return values.following(quantity, {self.misread: values.call(self.formula)}, kept)
        return values.following(quantity, {self.quantity: self.planted(values)}, kept)


@dataclass(frozen=True)
class Prior:
    """How narrow a Gaussian prior a derivation assumes."""

    zero_mean: bool = False
    isotropic: bool = False

    def __str__(self) -> str:
        return f"N({'0' if self.zero_mean else 'm_0'}, {'I / alpha' if self.isotropic else 'S_0'})"


PRIORS = ("general", "zero-mean", "isotropic", "zero-mean-isotropic")


def prior_in_force(declared: object, named: Iterable[str]) -> Prior:
    """The declared prior or, undeclared, the one that the symbols `named` in a derivation imply."""
    named = set(named)
    if declared is None:
        declared = "isotropic" if "alpha" in named else "general"
    words = set(re.findall(r"[a-z]+", str(declared).lower()))
    name = next((name for name in PRIORS if set(name.split("-")) == words), None)
    if name is None:
        raise unknown("prior", str(declared), PRIORS)
    isotropic = "isotropic" in words
    return Prior("zero" in words or (isotropic and "m_0" not in named), isotropic)
