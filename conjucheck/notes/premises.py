"""What a note says about its own letters, and the scope that follows from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from conjucheck.claims.symbols import Prior
from conjucheck.notes.evaluation import Definition, Sense
from conjucheck.notes.meanings import factors, symbols_in
from conjucheck.notes.notation import Readings
from conjucheck.notes.scope import FLAT_ALPHA, SYSTEM, Scope
from conjucheck.notes.statements import Statement
from conjucheck.notes.tree import Node


@dataclass(frozen=True)
class Assumption:
    """The prior from one statement onwards."""

    place: int
    prior: Prior
    stated: bool
    alpha: float | None = None
    odd: bool = False  # of a form that the problems do not cover


FLAT = Assumption(0, Prior(zero_mean=True, isotropic=True), True, alpha=FLAT_ALPHA)


@dataclass
class Premises:
    letters: dict[str, Readings]  # of the regression
    system: dict[str, Readings] = field(default_factory=dict)  # empty if the note has none
    pair: tuple[str, str] | None = None
    no_offset: bool = False
    definitions: dict[str, Definition] = field(default_factory=dict)  # the first of each letter
    taught: set[str] = field(default_factory=set)  # letters that only a distribution explains
    assumptions: list[Assumption] = field(default_factory=list)
    beta: float | None = None
    by_sd: bool = False  # whether a normal's second parameter is written as an sd
    unknown_noise_from: int | None = None
    keys: set[str] = field(default_factory=set)  # every letter that the note uses


def meaning(text: str) -> Node:
    return Node("meaning", text=text)


def defined(node: Node) -> tuple[Node, tuple[str, ...], float] | None:
    """The letter, its parameters and its power, if `node` is such as `A^{-1}` or `J(w)`."""
    node, power = node.bare(), 1.0
    if node.op == "divide" and node.args[0].text == "1":
        node, power = node.args[1].bare(), -1.0
    if node.op == "power":
        node, top = node.args[0].bare(), node.args[1].bare()
        sign, top = (-1, top.args[0]) if top.op == "negate" else (1, top)
        if top.op != "number" or not float(top.text):
            return None
        power *= sign * float(top.text)
    if node.op == "call" and all(each.op == "name" for each in node.args):
        return node.args[0], tuple(each.key for each in node.args[1:]), power
    return (node, (), power) if node.op == "name" and node.text != "I" else None


def definition(statement: Statement) -> tuple[str, Definition] | None:
    """A letter at either end of a chain, and the first side that says what it is."""
    sides = [side for side in statement if side.relation in ("", "=", ":=")]
    for own, others in ((sides[0], sides[1:]), (sides[-1], sides[:-1])):
        bodies = [
            s.node for s in others if not s.node.has("unread", "integral", "optimum", "given")
        ]
        if (left := defined(own.node)) and bodies and len(sides) == len(statement):
            letter, parameters, power = left
            body = next((b for b in bodies if not defined(b)), bodies[0])
            if letter.key not in [name.key for name in body.names()]:
                return letter.key, Definition(body, parameters, power, own.line)
    return None


def is_cost(senses: Sequence[Sense]) -> bool:
    return any(isinstance(s, str) and symbols_in(s) & {"E_D", "E_W"} for s in senses)


def scope_of(found: Premises, family: str, choices: Mapping[str, int], blank: Scope) -> Scope:
    """`choices` picks among a letter's readings. The system's letters carry its name."""
    letters, prefix = (found.system, SYSTEM) if family == SYSTEM else (found.letters, "")
    senses: dict[str, tuple[Sense, ...]] = {
        key: each[choices.get(prefix + key, 0)] for key, each in letters.items()
    }
    # Were a claim of the regression to count as a definition in the system, it could not fail.
    definitions = {
        k: d for k, d in found.definitions.items() if not (prefix and k in found.letters)
    }
    for key, own in definitions.items():
        if (key not in senses or is_cost(senses[key])) and f"{key}()" not in senses:
            senses[key] = (own,)
    return replace(blank, senses=senses)


def spread(node: Node) -> Node:
    """A covariance that is written as one number is that number times I."""
    return Node("multiply", (node, Node("name", text="I")))


def is_matrix(text: str) -> bool:
    return any(
        name.startswith(("S_", "Sigma", "L", "cov")) or name.endswith("covariance")
        for name, _, _ in factors(text)
    )
