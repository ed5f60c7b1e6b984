"""How a family's quantities build on each other."""

from collections.abc import Iterable

from conjucheck.claims.symbols import Symbols, arguments
from conjucheck.families.record import Family


def beneath(symbols: Symbols, names: Iterable[str]) -> list[str]:
    """`names` and every symbol that they are worked out from, in the family's order."""
    found, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            function = symbols[name].textbook or symbols[name].value
            waiting += arguments(function) if function else ()
    return [name for name in symbols.public if name in found]


def steps(symbols: Symbols, names: Iterable[str]) -> list[str]:
    """The quantities on the way to `names`, and those among `names` themselves."""
    return [name for name in beneath(symbols, names) if name in symbols.quantities]


def posterior(family: Family) -> list[str]:
    """The posterior's parameters, with the steps that lead to them."""
    return steps(family.symbols, family.carry.values())


def inverse(name: str) -> str:
    """The name of the same matrix in its other form."""
    return name.removesuffix("_inv") if name.endswith("_inv") else f"{name}_inv"
