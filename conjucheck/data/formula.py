"""A formula, parsed by formulaic: its target, its terms, and the columns that they use."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import formulaic
import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS
from formulaic.utils.stateful_transforms import stateful_eval

from conjucheck.data.aliases import Aliases
from conjucheck.errors import InputError, unknown

MOST_TERMS = 1000


def require_few_terms(count: int, cause: str) -> None:
    if count > MOST_TERMS:
        raise InputError(
            f"A model may have at most {MOST_TERMS:,} terms, and {cause} gives {count:,} or more."
        )


class Formula:
    """`target ~ terms`. Expressions are in the columns' aliases.

    Attributes:
        target: The expression on the left.
        terms: formulaic's terms on the right.
        factors: The expressions that those terms multiply.
        state: What the transforms, such as `center`, have learnt of the data.
    """

    def __init__(self, text: str, columns: Sequence[str]) -> None:
        if not isinstance(text, str):
            raise InputError(f"The formula must be text, such as 'y ~ x', got {text!r:.60}.")
        self.text = text
        self.aliases = Aliases(columns)
        self.state: dict[str, Any] = {}
        left, self.terms = self._sides()
        targets, self.factors = _expressions(left), _expressions(self.terms)
        if len(left) != 1 or len(targets) != 1:
            raise self._error("It must have one target on the left of the ~.")
        self.target = targets[0]
        if not len(self.terms):
            raise self._error("It has no terms. For a constant alone, write 'y ~ 1'.")
        if self.target in self.factors:
            raise self._error("Its target is also among its terms.")
        require_few_terms(len(self.terms), "the formula")
        for expression in self.expressions:
            self._require_known(expression)

    @property
    def expressions(self) -> list[str]:
        return [self.target, *self.factors]

    def columns(self, expressions: Sequence[str]) -> list[str]:
        """The columns that these expressions use, in the table's order."""
        used = {node.id for node in _nodes(expressions) if isinstance(node, ast.Name)}
        return [name for name, alias in self.aliases.of.items() if alias in used]

    def declared_categories(self) -> list[str]:
        """The columns that appear only as in C(name), and so may hold any text."""
        nodes = list(_nodes(self.expressions))
        inside = {node.args[0] for node in nodes if isinstance(node, ast.Call) and _labels(node)}
        outside = {node.id for node in nodes if isinstance(node, ast.Name) and node not in inside}
        return [c for c in self.columns(self.expressions) if self.aliases.of[c] not in outside]

    def aliased(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.rename(columns=self.aliases.of)

    def evaluate(self, expression: str, frame: pd.DataFrame) -> Any:
        """The values of an expression on an aliased frame."""
        if expression in frame:
            return frame[expression]
        with self.blaming(expression):
            names = {**TRANSFORMS, **dict(frame.items())}
            return stateful_eval(expression, names, None, self.state, None)

    @contextmanager
    def blaming(self, expression: str | None = None) -> Iterator[None]:
        """Whatever fails inside is the formula's fault. Values not finite are found later."""
        try:
            with np.errstate(all="ignore"):
                yield
        except InputError:
            raise
        except Exception as error:
            what = self.aliases.show(expression) if expression else self.text
            cause = self.aliases.show(str(error)).rstrip(".")
            raise InputError(f"Cannot evaluate {what}: {cause}.") from error

    def _sides(self) -> tuple[Any, Any]:
        hidden = self.aliases.hide(self.text)
        if "~" not in hidden:
            raise self._error("It must have the form 'target ~ terms', such as 'y ~ x'.")
        outside = hidden
        while outside != (shorter := re.sub(r"\w\([^()]*\)|\{[^{}]*\}", "f", outside)):
            outside = shorter
        # In a formula a power makes interactions, so x^2 would silently be x alone.
        if re.search(r"\w\s*(\^|\*\*)", outside):
            raise self._error("A power of one term is that term again. Write I(x**2) for a square.")
        context = {"__formulaic_variables_available__": list(self.aliases.of.values())}
        try:
            parsed: Any = formulaic.Formula(hidden, _context=context)
        except Exception as error:
            cause = self.aliases.show(str(error).partition("\n")[0])
            odd = [f"`{name}`" for name in self.aliases.names if not name.isidentifier()]
            hint = f" A name may go in backticks: {', '.join(odd[:8])}." if odd else ""
            raise self.aliases.stranger(hidden) or self._error(cause + hint) from None
        sides = getattr(parsed, "lhs", None), getattr(parsed, "rhs", None)
        if not all(isinstance(side, formulaic.SimpleFormula) for side in sides):
            raise self._error("It must have one target, one ~ and no |.")
        return sides

    def _require_known(self, expression: str) -> None:
        known = {*self.aliases.of.values()}
        if expression in known:
            return
        try:
            nodes = list(_nodes([expression]))
        except SyntaxError:
            nodes = []
        if not any(map(_computes, nodes)):
            raise unknown("column", self.aliases.show(expression), self.aliases.names)
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        known |= {*TRANSFORMS, *vars(builtins)}
        known |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        for node in nodes:
            if isinstance(node, ast.Name) and node.id not in known:
                if node in called:
                    raise unknown("function", node.id, TRANSFORMS)
                raise unknown("column", node.id, self.aliases.names)

    def _error(self, cause: str) -> InputError:
        return InputError(f"Cannot use the formula {self.text!r}. {cause}")


def _labels(call: ast.Call) -> bool:
    """Whether this is C(...) with no level given as a number, which no text would match."""
    values = (node.value for node in ast.walk(call) if isinstance(node, ast.Constant))
    numbered = any(type(value) in (int, float) for value in values)
    return ast.unparse(call.func) == "C" and bool(call.args) and not numbered


def _computes(node: ast.AST) -> bool:
    """Whether this is more than a part of a name, which may have dots."""
    return isinstance(node, ast.expr) and not isinstance(node, ast.Name | ast.Attribute)


def _expressions(terms: Any) -> list[str]:
    factors = (f for term in terms for f in term.factors if f.eval_method.value != "literal")
    return list(dict.fromkeys(factor.expr for factor in factors))


def _nodes(expressions: Sequence[str]) -> Iterator[ast.AST]:
    for expression in expressions:
        yield from ast.walk(ast.parse(expression, mode="eval"))
