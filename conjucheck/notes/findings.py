"""A ruling on a note's formula as a finding, with its diagnosis and its correction."""

import re
from collections.abc import Collection
from dataclasses import replace

from conjucheck.checks import formulas, slips, trials
from conjucheck.claims.formula import Formula
from conjucheck.claims.symbols import Prior, Undefined
from conjucheck.families import FAMILIES
from conjucheck.notes import notation, printing
from conjucheck.notes.evaluation import Definition
from conjucheck.notes.meanings import factors
from conjucheck.notes.premises import FLAT, defined
from conjucheck.notes.roles import PARAMETERS
from conjucheck.notes.rulings import OF_THE_PRIOR, Ruling
from conjucheck.notes.scope import Attempt, Scope, World
from conjucheck.results import Finding, Outcome

_VERDICTS: dict[str, Outcome] = {
    "right": "agrees",
    "wrong": "disagrees",
    "open": "inconclusive",
    "passed over": "skipped",
}
_SLOT = re.compile(r"<([^<>]+)>")


def finding(ruling: Ruling, path: str, keys: Collection[str]) -> Finding:
    """`keys` are the letters that the note uses."""
    attempt = ruling.attempts[0] if ruling.attempts else None
    matched = quantity_of(attempt) if attempt else None
    base = Finding(
        quantity=_name(ruling, matched),
        verdict=_VERDICTS[ruling.status],
        route="formula",
        message=ruling.reason,
        hint=ruling.hint,
        file=path,
        line=ruling.side.line,
        cell=ruling.side.cell,
        formula=ruling.shown,
    )
    if attempt is None or ruling.status == "open":
        return base
    prior = attempt.world.prior
    under = _under(attempt.world) if _rests_on_the_prior(ruling, attempt) else ""
    if ruling.status == "right":
        return replace(
            base,
            message=f"Right on all {len(attempt.trials)} problems.",
            hint=f"Judged{under[1:]}." if under else None,
        )
    assert ruling.scope is not None
    assert ruling.right is not None
    family = FAMILIES[attempt.world.family]
    uses = tuple(
        name for name in family.symbols.public if name in ruling.scope.symbols(ruling.right)
    )
    claim = Formula(matched or base.quantity, uses, lambda values, columns: None)
    failed = next(trial for trial in attempt.trials if not trial.passed)
    hint = (
        slips.diagnose(claim, attempt.trials, family)
        if matched
        else slips.by_a_factor(attempt.trials)
    )
    return replace(
        base,
        message=formulas.failure("its right side", failed, attempt.trials).removesuffix(".")
        + f"{under}.",
        hint=" ".join(filter(None, [ruling.hint or hint, _leans_on(ruling)])) or None,
        blame="formula",
        counterexample=formulas.counterexample(uses, failed),
        correction=_correction(ruling, matched, prior, keys) if matched else None,
    )


def _under(world: World) -> str:
    numbers = dict(world.fixed)
    if numbers.get("alpha") == FLAT.alpha:
        return ", under a flat prior"
    given = "".join(f" with {name} = {value:g}" for name, value in numbers.items() if name != "b")
    return f", under the prior {world.prior}{given}" if world.prior != Prior() or given else ""


def _rests_on_the_prior(ruling: Ruling, attempt: Attempt) -> bool:
    assert ruling.scope is not None
    chosen = ruling.scope.having({key: (sense,) for key, sense in attempt.reading.items()})
    return bool(chosen.symbols(*filter(None, [ruling.left])) & OF_THE_PRIOR)


def quantity_of(attempt: Attempt) -> str | None:
    """The family's quantity that the left side is, by its numbers."""
    for name in FAMILIES[attempt.world.family].symbols.quantities:
        try:
            if all(
                trials.close(trials.numbers(t.values.true(name), t.expected), t.expected, 1e-5)
                for t in attempt.trials
            ):
                return name
        except Undefined:
            continue
    return None


def _name(ruling: Ruling, matched: str | None) -> str:
    """The symbol that is being defined: S_N, also where its inverse is on the left."""
    left = ruling.left
    if left is not None and left.op == "meaning" and left.text in PARAMETERS["marginal"]:
        return "log_evidence"
    if left is not None and left.op == "meaning" and not matched:
        return factors(left.text)[-1][0] if "E_D" not in left.text else "E_D"
    own = defined(left) if left else None
    sense = ruling.scope.first(own[0].key) if own and ruling.scope else None
    if isinstance(sense, str) and (not matched or matched == "S_N_inv"):
        return factors(sense)[0][0]
    return matched or ("identity" if ruling.attempts else "formula")


def _leans_on(ruling: Ruling) -> str | None:
    assert ruling.scope is not None
    own = [
        f"{printing.letter(key)} (line {sense.line})"
        for key in ruling.scope.letters(*filter(None, [ruling.right]))
        if isinstance(sense := ruling.scope.first(key), Definition)
    ]
    return f"The slip may also lie in the definition of {', '.join(own)}." if own else None


def _correction(ruling: Ruling, quantity: str, prior: Prior, keys: Collection[str]) -> str | None:
    scope, left = ruling.scope, ruling.left
    assert scope is not None
    assert left is not None
    own = [name.key for name in (ruling.right or left).names()]
    keys = [*own, *keys, "beta", "sigma"]  # where the noise is dropped, its letter may be too
    for template in notation.tables()["corrections"].get(quantity, ()):
        if quantity == "m_N" and ("m_0" in template) == prior.zero_mean:
            continue
        slots = {text: _spelled(text, scope, keys) for text in _SLOT.findall(template)}
        if all(slots.values()):
            right = _SLOT.sub(lambda match: str(slots[match[1]]), template)  # noqa: B023
            return right if left.op == "meaning" else f"{printing.latex(left)} = {right}"
    return None


def _spelled(wanted: str, scope: Scope, keys: Collection[str]) -> str | None:
    """A power of a symbol, in the letter that the note has for it."""
    ((name, power, flipped),) = factors(wanted)
    for key in keys:
        sense = scope.first(key)
        parts = factors(sense.replace("_inv", "^-1")) if isinstance(sense, str) else ()
        if len(parts) == 1 and parts[0][0] == name:
            letter, exponent = printing.letter(key), power / parts[0][1]
            letter += "(x)" if key == "phi" else ""
            if flipped != parts[0][2]:
                return f"{letter}^T"
            return letter if exponent == 1 else f"{letter}^{{{exponent:g}}}"
    return None
