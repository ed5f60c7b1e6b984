"""A formula: one symbol, claimed as a function of others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from conjucheck.claims.symbols import Values
from conjucheck.claims.user_code import Place


@dataclass(frozen=True, eq=False)
class Formula:
    quantity: str
    uses: tuple[str, ...]
    # Of the true values, and of whether vectors are wanted as columns. Raises `UserCodeError`.
    evaluate: Callable[[Values, bool], Any]
    place: Place = field(default_factory=Place)


def circle(formula: Formula, formulas: Sequence[Formula]) -> list[str]:
    """The quantities with which `formula` forms a circle that never reaches the inputs."""
    floating = {each.quantity for each in formulas}
    while grounded := {f.quantity for f in formulas if not floating & set(f.uses)} & floating:
        floating -= grounded

    def reach(start: Sequence[str]) -> set[str]:
        seen: set[str] = set()
        frontier = floating & set(start)
        while frontier:
            seen |= frontier
            onward = {name for f in formulas if f.quantity in frontier for name in f.uses}
            frontier = (floating & onward) - seen
        return seen

    below = reach(formula.uses)
    return sorted(name for name in below if formula.quantity in below & reach([name]))
