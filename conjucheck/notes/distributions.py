"""Rule on the parameters of a distribution that a note states."""

from collections.abc import Iterator, Sequence

from conjucheck.notes import premises, roles
from conjucheck.notes.meanings import ALTERNATIVES
from conjucheck.notes.premises import meaning
from conjucheck.notes.roles import Stated
from conjucheck.notes.rulings import Court, Ruling, shown
from conjucheck.notes.scope import SYSTEM, UNKNOWN_NOISE, Scope
from conjucheck.notes.statements import Statement
from conjucheck.notes.tree import Node


def rule(court: Court, tabled: Scope, statement: Statement, each: Stated) -> Iterator[Ruling]:
    """`tabled` holds the letters as they were before the note's own definitions."""
    role = roles.role(each, tabled, court.premises.pair)
    if role is None:
        return
    text = shown(*dict.fromkeys((statement[0], each.side)))
    families = (
        [SYSTEM] if role in roles.OF_THE_SYSTEM else [UNKNOWN_NOISE] if "noise" in role else []
    )
    families = families or [f for f in court.families() if f != SYSTEM]
    rulings = []
    for place, node in enumerate(each.parameters):
        ruling = _parameter(court, each, role, place, text, families)
        scope = court.scope_for(families[0])
        plain = (
            not node.has("add")
            and len(node.names()) <= 2
            and not scope.symbols(node) & {"t", "phi"}
        )
        if ruling is None or (ruling.status == "right" and (plain or role in roles.PREMISES)):
            continue
        # A premise is wrong only where the note's formulas go on to use its letter otherwise.
        if role in roles.PREMISES and not (
            ruling.status == "wrong" and _overruled(court, tabled, node)
        ):
            continue
        if each.family == "gamma" and not scope.symbols(node) & {"a_0", "b_0", "a_N", "b_N"}:
            continue  # an update from some improper prior
        rulings.append(ruling)
    yield from rulings or [Ruling("passed over", each.side, text, f"It states the {role}.")]


def _overruled(court: Court, tabled: Scope, node: Node) -> bool:
    letters = court.premises.letters
    return any(k in letters and tabled.senses[k] != letters[k][0] for k in tabled.letters(node))


def _parameter(
    court: Court, each: Stated, role: str, place: int, text: str, families: Sequence[str]
) -> Ruling | None:
    truth, node = roles.PARAMETERS[role][place], each.parameters[place]
    if truth is None:
        return None
    truths = (
        [truth, f"{truth}^0.5"]
        if court.premises.by_sd and truth in ("sigma2_N", "weight_variance")
        else [truth, *ALTERNATIVES.get(truth, ())]
    )
    # f may or may not hold the noise; and where the targets are t, y is the function.
    if each.subject.text == "y" and "t" in court.premises.keys and role != "marginal":
        truths.append(str(roles.PARAMETERS["function"][place]))
    elif role == "function":
        truths.append(str(roles.PARAMETERS["predictive"][place]))
    rulings = []
    for one in truths:
        claim = (
            premises.spread(node) if premises.is_matrix(one) and not node.has("unread") else node
        )
        rulings.append(court.rule(each.side, text, meaning(one), claim, families))
    return next((ruling for ruling in rulings if ruling.status == "right"), rulings[0])
