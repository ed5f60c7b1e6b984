"""What a distribution in a note is about: the prior, the noise, the posterior, the predictive."""

from collections.abc import Sequence
from dataclasses import dataclass

from conjucheck.notes.evaluation import Definition
from conjucheck.notes.meanings import RESULTS
from conjucheck.notes.scope import Scope
from conjucheck.notes.statements import Side, Statement
from conjucheck.notes.tree import Node

# The meanings of a role's parameters.
PARAMETERS: dict[str, tuple[str | None, ...]] = {
    "prior": ("m_0", "S_0"),
    "likelihood": (None, "noise_covariance"),
    "posterior": ("m_N", "S_N"),
    "predictive": ("predictive_mean", "sigma2_N"),
    "function": ("predictive_mean", "weight_variance"),
    "marginal": ("Phi*m_0", "marginal_covariance"),
    "estimator": (None, "estimator_covariance"),
    "noise prior": ("a_0", "b_0"),
    "noise posterior": ("a_N", "b_N"),
    "noise conditional": ("a_given_w", "b_given_w"),
    "weights with the noise summed out": ("m_N", "w_scale2", "dof"),
    "predictive with the noise summed out": ("predictive_mean", "predictive_scale2", "dof"),
    "cause": ("mu", "1/Lambda"),
    "effect": (None, "1/L"),
    "effect marginal": ("mean_y", "cov_y"),
    "cause posterior": ("mean_x", "Sigma"),
}
PREMISES = frozenset({"prior", "likelihood", "noise prior", "cause", "effect"})
OF_THE_SYSTEM = frozenset({"cause", "effect", "effect marginal", "cause posterior"})
_DATA_SETS = ("D", "Dcal", "data")
_NEW = ("*", "new", "test", "N+1", "n+1", "0")


@dataclass(frozen=True)
class Stated:
    """A distribution, with whatever its statement says that it is of."""

    side: Side
    family: str
    subjects: tuple[Node, ...]
    conditions: tuple[Node, ...]
    parameters: tuple[Node, ...]

    @property
    def unconditional(self) -> bool:
        """As in p(t) = ..."""
        return self.side.relation == "=" and not self.conditions

    @property
    def subject(self) -> Node:
        return self.subjects[0]


def stated(statement: Statement) -> list[Stated]:
    head = statement[0].node.bare()
    outer = head.args if head.op == "given" else (Node("list"), Node("list"))
    subjects, given = (tuple(map(_letter, each.args)) for each in outer)
    found = []
    for side in statement:
        whole = side.node.bare()
        # A joint distribution is a product, each factor of which names its own subject.
        joint = whole.op == "multiply" and len(subjects) > 1 and side.relation in ("=", "sim")
        for node in (
            [each.args[0] if each.op == "dot" else each for each in whole.args]
            if joint
            else [whole]
        ):
            if _is_distribution(node) and side.relation != "approx":
                own = tuple(map(_letter, node.args[0].args[0].args)) or (() if joint else subjects)
                conditions = given if joint else given + subjects[1:]
                found += [Stated(side, node.text, own, conditions, node.args[1:])] if own else []
    return found


def mentioned(statement: Statement) -> list[Stated]:
    """The distributions inside longer expressions, which can still say what a letter means."""
    return [
        Stated(side, node.text, (_letter(node.args[0].args[0].args[0]),), (), node.args[1:])
        for side in statement
        for node in side.node.walk()
        if _is_distribution(node) and node is not side.node and node.args[0].args[0].args
    ]


def _is_distribution(node: Node) -> bool:
    return node.op == "distribution" and len(node.args) == 3 + (node.text == "student")


def _letter(node: Node) -> Node:
    return next(iter(node.names()), node)


def system(
    distributions: Sequence[Stated], scope: Scope
) -> tuple[Stated, Node, Node | None] | None:
    """A premise y | x ~ N(A x + b, .), with its A and b, if the note has one."""
    for each in distributions:
        mean = each.parameters[0].bare()
        product, *offset = mean.args if mean.op == "add" else (mean,)
        if product.op != "multiply" or len(product.args) != 2 or len(offset) > 1:
            continue
        A, x = product.args
        plain = all(node.op == "name" for node in (A, x, *offset))
        given = x.key in [c.key for c in each.conditions]
        if (
            plain
            and given
            and scope.first(A.key) not in ("Phi", "Phi^T")
            and scope.first(x.key) != "w"
        ):
            return each, A, offset[0] if offset else None
    return None


def role(each: Stated, scope: Scope, pair: tuple[str, str] | None) -> str | None:
    """`pair` holds the letters of the cause and the effect in the note's linear-Gaussian system."""
    subject, given = each.subject, [condition.key for condition in each.conditions]
    if pair and subject.key in pair and set(given) <= set(pair) and each.family == "normal":
        roles = (("cause", "cause posterior"), ("effect marginal", "effect"))
        return roles[pair.index(subject.key)][bool(given)]
    kind = _kind(subject, scope)
    kinds = {_kind(condition, scope) for condition in each.conditions}
    data = "t" in kinds or any(c.text in _DATA_SETS for c in each.conditions)
    rests_on = scope.symbols(*each.parameters)
    informed = data or bool(rests_on & (RESULTS | {"t"}))
    if each.family == "gamma":
        if not (kind == "noise" or rests_on & {"a_0", "a_N"}):
            return None
        if "w" in kinds or "w" in rests_on:
            return "noise conditional"
        return "noise posterior" if informed else "noise prior"
    if each.family == "student" and rests_on & {"a_N", "b_N"} and kind in ("w", "t"):
        return f"{'weights' if kind == 'w' else 'predictive'} with the noise summed out"
    if each.family != "normal":
        return None
    if scope.first(subject.key) == "w_ML" and not rests_on & {"alpha", "S_0"}:
        return "estimator"
    if kind == "w":
        return "posterior" if informed else "prior"
    if kind == "residual" or (kind == "t" and ("w" in kinds or "w" in rests_on)):
        return "likelihood"
    if kind == "f" or (kind == "t" and subject.text.startswith("hat")):
        return "function" if informed else None
    if kind == "t":
        whole = subject.key in ("t", "y") and "Phi" in rests_on and "phi" not in rests_on
        new = subject.sub in _NEW or (informed and not (whole and each.unconditional))
        return "predictive" if new else "marginal" if "Phi" in rests_on else None
    return None


def _kind(node: Node, scope: Scope) -> str | None:
    base = node.text.rpartition(" ")[2].rstrip("'")
    sense = scope.first(node.key)
    if sense == "w" or sense == "residual":
        return str(sense)
    if base == "f":
        return "f"
    if scope.first(base) in ("t", "residual"):
        return str(scope.first(base))
    noise = not isinstance(sense, Definition) and scope.symbols(node) == {"beta"}
    return "noise" if noise or base in ("tau", "sigma", "lambda") else None


def known_probability(node: Node, scope: Scope, pair: tuple[str, str] | None) -> Node:
    """`node` with each probability or moment that is a known symbol replaced by that symbol."""
    if node.op == "distribution":
        return node
    if node.op != "given":
        return node.with_args(*(known_probability(arg, scope, pair) for arg in node.args))
    subjects, conditions = (tuple(map(_letter, each.args)) for each in node.args)
    if len(subjects) != 1 or node.args[0].args[0].op != "name" or subjects[0].index:
        return node
    kind, kinds = scope.first(subjects[0].key), {_kind(each, scope) for each in conditions}
    data = "t" in kinds or any(each.text in _DATA_SETS for each in conditions)
    estimates = any(scope.symbols(each) & RESULTS for each in conditions)
    if node.text in ("E[]", "Var"):
        part = role(
            Stated(Side("", node, 0, None), "normal", subjects, conditions, ()), scope, pair
        )
        if subjects[0].key == "f_*" and node.text == "Var":
            part, data = "function", True
        moment = PARAMETERS[part][node.text == "Var"] if part and part not in PREMISES else None
        new = subjects[0].sub in _NEW and part in ("predictive", "function")
        if moment and part != "marginal" and (data or new or pair or part == "estimator"):
            return Node("meaning", (node,), moment)
    if node.text != "p" or estimates:
        return node
    if kind == "w":
        meaning = "log_posterior" if data else "log_prior"
    elif (kind == "t" or subjects[0].text in _DATA_SETS) and not data:
        meaning = "log_likelihood" if "w" in kinds else "log_evidence"
    else:
        return node
    return Node("function", (Node("meaning", (node,), meaning),), "exp")
