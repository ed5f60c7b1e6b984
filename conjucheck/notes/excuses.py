"""Why an equation, true or false, is no claim about the regression."""

from conjucheck.notes import premises
from conjucheck.notes.evaluation import Definition
from conjucheck.notes.meanings import DATA, RESULTS
from conjucheck.notes.premises import defined
from conjucheck.notes.rulings import Court, Ruling
from conjucheck.notes.scope import Scope
from conjucheck.notes.tree import Node, is_zero

_JUDGED_PROBABILITIES = {"log_likelihood", "log_evidence"}


def excuse(ruling: Ruling, left: Node, right: Node, court: Court, now: Scope) -> str | None:
    """`now` holds the letters after any definition that the equation itself makes."""
    scope = ruling.scope or court.scope
    rests_on, both = scope.symbols(left, right), (left, right)
    results = any((defined(n) or n.op == "meaning") and scope.symbols(n) & RESULTS for n in both)
    logs = {
        n.text
        for node in both
        for n in node.walk()
        if n.op == "meaning" and n.text.startswith("log_")
    }
    if ruling.status == "right" and _one_result(rests_on):
        return "It only restates a symbol."
    if any(is_zero(n) for n in both) and not results:
        other = right if is_zero(left) else left
        spelled = [
            n
            for n in other.names()
            if scope.symbols(n) & {"t"} and not isinstance(scope.first(n.key), Definition)
        ]
        return (
            None
            if "w" in rests_on | ({"w"} if rests_on & RESULTS else set())
            and spelled
            and not other.has("gradient")
            else "It sets a condition."
        )
    if results and "phi_0" not in rests_on and is_numerical(right) and not is_zero(right):
        return "It gives the numbers of an example."
    if ruling.status == "open" or results:
        return None
    if not rests_on & (DATA | RESULTS) and not (logs and scope.symbols(right) & {"E_D"}):
        return "It holds none of the data."
    if logs and not left.has("gradient"):
        whole = right.has("sum", "product") or scope.symbols(right) & {"Phi", "E_D", "m_N", "N"}
        if not whole or (ruling.status == "wrong" and not logs <= _JUDGED_PROBABILITIES):
            return "It relates densities, perhaps up to a constant."
    plain = any(
        not n.names()
        or (
            defined(n)
            and not isinstance(now.first(n.names()[0].key), Definition)
            and not premises.is_cost(scope.senses.get(n.names()[0].key, ()))
        )
        or n.key == "I"
        for n in both
        if not n.has("meaning")
    )
    return "It is an assumption." if plain and ruling.status == "wrong" else None


def _one_result(symbols: set[str]) -> bool:
    return symbols <= RESULTS - {"phi_0"} and len({s.removesuffix("_inv") for s in symbols}) == 1


def is_numerical(node: Node) -> bool:
    """Whether it holds no letter but I."""
    unread = [each for each in node.walk() if each.op == "unread" and "matrix" not in each.text]
    return not (unread or node.has("meaning") or any(name.text != "I" for name in node.names()))
