"""The value of a tree on one problem."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np
from scipy import special

from conjucheck.claims.symbols import Undefined
from conjucheck.notes import algebra, printing
from conjucheck.notes.algebra import Eye, ShapeError, Value
from conjucheck.notes.meanings import OF_WEIGHTS, Problem, symbols_in
from conjucheck.notes.tree import Node, Unreadable

STEP = 1e-3  # central differences are exact on a quadratic, whatever the step
_MOST_WORK = 50_000  # nodes in one evaluation; definitions and sums can multiply each other
_INDICES = re.compile(r"[ijnkN]{1,2}")
ROW, WEIGHTS = "@row", "@w"  # choices that no letter stands for


@dataclass(frozen=True)
class Definition:
    """What a note says that a letter of its own stands for."""

    body: Node
    parameters: tuple[str, ...] = ()
    power: float = 1.0  # of the letter, on the left
    line: int = 0


@dataclass(frozen=True)
class Optimum:
    """The weights at which a note's own cost is flat."""

    cost: Node


type Sense = str | Definition | Optimum


class Unknown(Unreadable):
    def __init__(self, key: str) -> None:
        super().__init__(f"{printing.letter(key.removesuffix('()'))} has no known meaning")
        self.key = key


@dataclass(frozen=True)
class Evaluator:
    problem: Problem
    senses: Mapping[str, Sense]
    w: Value | None = None  # where not the problem's own
    local: Mapping[str, Value] = field(default_factory=dict)  # a definition's parameters
    points: Mapping[str, int] = field(default_factory=dict)  # the indices of enclosing sums
    features: Mapping[str, int] = field(default_factory=dict)
    within: tuple[str, ...] = ()  # the definitions being expanded
    work: list[int] = field(default_factory=lambda: [0])

    def __call__(self, node: Node) -> Value:
        self.work[0] += 1
        if self.work[0] > _MOST_WORK:
            raise Unreadable("it takes too long to work out")
        method: Callable[[Node], Value] | None = getattr(self, f"_{node.op}", None)
        if method is None:
            raise Unreadable(node.text if node.op == "unread" else f"it holds an {node.op}")
        return method(node)

    def started(self) -> "Evaluator":
        """At the weights that the reading chose."""
        sense = self.senses.get(WEIGHTS, "w")
        return self if sense == "w" else replace(self, w=self.sense(WEIGHTS, sense))

    def sense(self, key: str, sense: Sense) -> Value:
        if isinstance(sense, str):
            return self.weights if sense == "w" else self.problem.meaning(sense, self.w)
        if key in self.within or len(self.within) > 12:
            raise Unreadable(f"{printing.letter(key)} is defined by itself")
        inner = replace(self, within=(*self.within, key))
        if isinstance(sense, Optimum):
            return inner.flat_point(sense.cost)
        return algebra.power(inner(sense.body), 1 / sense.power)

    @property
    def weights(self) -> Value:
        return self.problem.meaning("w") if self.w is None else self.w

    def flat_point(self, cost: Node) -> Value:
        """One step of Newton's method, which is exact on a quadratic."""
        M = len(algebra.dense(self.problem.meaning("phi")))

        free = {key: "w" if isinstance(s, Optimum) else s for key, s in self.senses.items()}

        def at(w: Value) -> float:
            return algebra.number(replace(self, w=w, senses=free)(cost), "optimises")

        unit = np.eye(M)[:, :, None]
        level, single = at(0 * unit[0]), np.array([at(e) for e in unit])
        curvature = np.array([[at(a + b) for a in unit] for b in unit]) + level
        curvature -= single + single[:, None]
        slope = single - level - np.diag(curvature) / 2
        return algebra.multiply(algebra.power(curvature, -1.0), -slope[:, None])

    def _number(self, node: Node) -> Value:
        return float(node.text)

    def _meaning(self, node: Node) -> Value:
        return self.problem.meaning(node.text, self.w)

    def _name(self, node: Node) -> Value:
        key, sense = node.key, self.senses.get(node.key)
        if key in self.local and not node.index:
            return self.local[key]
        summed = any(letter in self.points or letter in self.features for letter in node.sub)
        if (node.index or summed or sense is None) and (entry := self._entry(node)) is not None:
            return entry
        function = isinstance(sense, Definition) and any(
            self.senses.get(each) in ("phi", "phi^T") for each in sense.parameters
        )
        if sense is not None and not function:
            return self.sense(key, sense)
        if node.text == "I":
            return Eye()
        if key == "pi":
            return math.pi
        if node.text.endswith("'"):  # a prime that is part of no known name is a transpose
            return algebra.transpose(self(replace(node, text=node.text[:-1])))
        raise Unknown(key)

    def _entry(self, node: Node) -> Value | None:
        """A row, a target or a weight, picked by its indices."""
        sense, letters = self.senses.get(node.text), node.index + node.sub
        own = isinstance(self.senses.get(node.key), Definition) and node.sub
        if own or not isinstance(sense, str) or not _INDICES.fullmatch(letters):
            return None
        if node.sub in ("n", "N") and node.key in self.senses and sense == "w":
            return None  # Murphy's w_N
        point = feature = None
        for letter in letters:
            by_feature = letter in "jk" and letter != node.index and letter not in self.points
            if letter in self.features or by_feature or sense == "w":
                feature = self.features.get(letter, 1)
            else:
                point = -1 if letter == "N" else self.points.get(letter, 0)
        if sense in ("t", "residual", "fitted_residual", "w"):
            place = feature if sense == "w" else point
            return (
                None if place is None else algebra.dense(self.sense(node.text, sense))[place].item()
            )
        if sense not in ("phi", "phi^T", "Phi", "Phi^T") or (point is None and sense[0] == "P"):
            return None
        whole = self.problem.values.true("phi" if point is None else "Phi")
        row = whole if point is None else whole[point]
        if feature is not None:
            return float(row[feature])
        flat = sense == "phi^T" or (sense[0] == "P" and self.senses.get(ROW) == "row")
        return algebra.of(row[None] if flat else row)

    def _call(self, node: Node) -> Value:
        head, *given = node.args
        sense = self.senses.get(f"{head.key}()") or self.senses.get(head.key)
        if isinstance(sense, Definition) and (sense.parameters or self.is_weights(given[0])):
            inner = self
            if len(given) > max(len(sense.parameters), 1):
                raise Unknown(head.key)
            for parameter, argument in zip(sense.parameters or ("",), given, strict=False):
                if argument.key != parameter or argument.index:
                    inner = replace(inner, local={**inner.local, parameter: self(argument)})
                    if not parameter or self.senses.get(parameter) == "w":
                        inner = replace(inner, w=self(argument))
            return inner.sense(head.key, sense)
        for each in given:
            self(each)  # an argument that is not known may change what the function is
        inputs = [each for each in given if not self.is_weights(each)]
        if sense == "model" and inputs:
            x = algebra.dense(self(inputs[0]))
            x = x.T if x.shape[1] == 1 or self.senses.get(inputs[0].key) == "Phi^T" else x
            weights = [self(each) for each in given if self.is_weights(each)] or [self.weights]
            return algebra.multiply(x, weights[0])
        if isinstance(sense, str) and symbols_in(sense) & OF_WEIGHTS - {"w", "residual"}:
            return self.problem.meaning(
                sense, self(given[0]) if self.is_weights(given[0]) else self.w
            )
        if len(given) == 1 and self.senses.get(given[0].text) in ("phi", "phi^T", "Phi", "Phi^T"):
            if head.sub in self.features or (head.sub == "j" and head.text == "phi"):
                return float(algebra.dense(self(given[0])).flat[self.features.get(head.sub, 1)])
            if sense in ("phi", "phi^T", "Phi", "Phi^T"):  # an input stands for its own features
                whole = sense[0] == "P" and not given[0].text.islower()
                return self(head if whole else given[0])
            if isinstance(sense, str) and isinstance(value := self(head), float):
                return value  # such as sigma_N(x)
        if len(given) > 1 or sense == "model":
            raise Unknown(head.key)
        return algebra.multiply(self(head), self(given[0]))

    def is_weights(self, node: Node) -> bool:
        sense = self.senses.get(node.key)
        return isinstance(sense, Optimum) or (
            isinstance(sense, str) and sense.startswith(("w", "m_N"))
        )

    def _bracket(self, node: Node) -> Value:
        return self(node.args[0])

    _dot = _bracket

    def _add(self, node: Node) -> Value:
        return reduce(algebra.add, map(self, node.args))

    def _negate(self, node: Node) -> Value:
        return algebra.multiply(-1.0, self(node.args[0]))

    def _multiply(self, node: Node) -> Value:
        values = [self(factor) for factor in node.args]
        try:
            product = values[0]
            for factor, value in zip(node.args[1:], values[1:], strict=True):
                product = algebra.multiply(product, value, dotted=factor.op == "dot")
            return product
        except ShapeError as error:
            # In a^T b c^T d or (a b^T) c^T d, an inner product further on is a number.
            for index in range(len(values) - 2, 0, -1):
                left, right = algebra.dense(values[index]), algebra.dense(values[index + 1])
                if left.shape[0] == right.shape[1] == 1 < left.shape[1] == right.shape[0]:
                    values[index : index + 2] = [(left @ right).item()]
                    return reduce(algebra.multiply, values)
            raise error

    def _divide(self, node: Node) -> Value:
        above, below = map(self, node.args)
        return algebra.multiply(above, algebra.power(algebra.number(below, "divides by"), -1.0))

    def _power(self, node: Node) -> Value:
        base, exponent = node.args
        if base.key == "e" and exponent.op != "number":
            return float(np.exp(self.log(node)))
        return algebra.power(self(base), self(exponent))

    def _transpose(self, node: Node) -> Value:
        return algebra.transpose(self(node.args[0]))

    def _dagger(self, node: Node) -> Value:
        matrix = algebra.dense(self(node.args[0]))
        if np.linalg.matrix_rank(matrix) < min(matrix.shape):
            raise Undefined("a pseudo-inverse")
        return algebra.of(np.linalg.pinv(matrix))

    def _abs(self, node: Node) -> Value:
        return float(np.exp(algebra.log_determinant(self(node.args[0]))))

    def _norm(self, node: Node) -> Value:
        if node.text not in ("", "2", "F"):
            raise Unreadable("its norm is not the Euclidean one")
        return float(np.linalg.norm(algebra.dense(self(node.args[0]))))

    def _function(self, node: Node) -> Value:
        (argument,) = node.args
        match node.text:
            case "ln":
                return self.log(argument)
            case "exp":
                return float(np.exp(self.log(node)))
            case "sqrt":
                return algebra.power(self(argument), 0.5)
            case "det":
                return self._abs(node)
            case "Gamma":
                return float(special.gamma(algebra.number(self(argument), "takes Gamma of")))
            case "tr":
                return float(np.trace(algebra.square(self(argument), "takes the trace of")))
        raise Unreadable(f"it uses {node.text}")

    def _given(self, node: Node) -> Value:
        raise Unreadable("it holds a probability or an expectation that is not known")

    def _distribution(self, node: Node) -> Value:
        return float(np.exp(self.log(node)))

    _product = _distribution

    def log(self, node: Node) -> float:
        """Taken inside products and exponentials, as a likelihood underflows."""
        args = node.args
        match node.op, node.text:
            case (("bracket" | "dot"), _):
                return self.log(args[0])
            case "function", "exp":
                return algebra.number(self(args[0]), "takes the exponential of")
            case "power", _ if args[0].key == "e":
                return algebra.number(self(args[1]), "takes the exponential of")
            case ("abs", _) | ("function", "det"):
                return algebra.log_determinant(self(args[0]))
            case "product", _:
                return sum(each.log(args[0]) for each in self.over(node))
            case "distribution", family:
                subjects = args[0].args[0].args
                if family != "normal" or len(subjects) != 1 or len(args) != 3:
                    raise Unreadable("it holds a density that is not known")
                return algebra.log_normal(self(subjects[0]), self(args[1]), self(args[2]))
            case (("multiply" | "divide"), _) if any(map(_is_density, node.walk())):
                logs = [self.log(each) for each in args]
                return sum(logs) if node.op == "multiply" else logs[0] - logs[1]
        return float(np.log(algebra.number(self(node), "takes the logarithm of")))

    def _sum(self, node: Node) -> Value:
        return reduce(algebra.add, (each(node.args[0]) for each in self.over(node)))

    def over(self, node: Node) -> list["Evaluator"]:
        """An evaluator for each term. What is indexed tells points from features."""
        body, *limits = node.args
        indexed = [n for n in body.names() if {node.text, "N"} & {n.index, *n.sub}]
        senses = {self.senses.get(n.text) for n in indexed if n.key not in self.senses}
        whole = True
        if limits:
            low, high = (printing.latex(limit) for limit in limits)
            whole = low in ("0", "1") and (
                limits[1].op == "name" or (low, high[-3:]) == ("0", "- 1")
            )
        if not (indexed and whole):
            raise Unreadable("a sum does not run over all the points or all the weights")
        N, M = self.problem.values.true("Phi").shape
        if "w" in senses:
            if any(n.sub.isdigit() for n in body.names()):
                raise Unreadable("a sum leaves the bias out")
            return [replace(self, features={**self.features, node.text: j}) for j in range(M)]
        if limits and any(self.senses.get(n.key) == "M" for n in limits[1].names()):
            raise Unreadable("a sum over the points runs to the number of weights")
        return [replace(self, points={**self.points, node.text: n}) for n in range(N)]

    def _gradient(self, node: Node) -> Value:
        body, *by = node.args
        variable = by[0].args[0] if by and by[0].op == "transpose" else by[0] if by else None
        entry = (
            variable is not None
            and variable.sub in ("j", "k", "i")
            and variable.key not in self.senses
        )
        if variable and self.senses.get(variable.text if entry else variable.key) != "w":
            raise Unreadable("it differentiates by something other than the weights")
        w = algebra.dense(self.weights)
        steps = STEP * np.eye(len(w))[:, :, None]
        slopes = [
            algebra.dense(replace(self, w=w + step)(body))
            - algebra.dense(replace(self, w=w - step)(body))
            for step in (steps[[1]] if entry else steps)
        ]
        if 1 not in slopes[0].shape:
            raise Unreadable("it differentiates a matrix")
        return algebra.of(np.array([slope.ravel() for slope in slopes]) / (2 * STEP))


def _is_density(node: Node) -> bool:
    return node.op in ("distribution", "product") or node.text in ("exp", "e")
