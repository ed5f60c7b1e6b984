"""Set a sheet's questions, from a family's record and a seed."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from conjucheck.claims.symbols import Mistake, Values
from conjucheck.classroom import by_hand, syllabus
from conjucheck.classroom.by_hand import is_light, labour, plainly_differs, worked
from conjucheck.classroom.sheet import Question, Sheet
from conjucheck.families.record import Family

_DRAWN, _EASIEST = 800, 120  # problems
_PROBES = 5
_SLIPS = 3


def sheet(family: Family, seed: int) -> Sheet:
    rng = np.random.default_rng(seed)
    symbols, posterior = family.symbols, syllabus.posterior(family)
    pool = _easiest(family, posterior, rng)

    def rational(name: str) -> bool:
        answers = [worked(values.true, name) for values in pool[:_PROBES]]
        return labour(answer for answer in answers if answer is not None) < np.inf

    # After the posterior, a record lists what follows from it by arithmetic, and then harder ones.
    later = symbols.quantities[symbols.quantities.index(posterior[-1]) + 1 :]
    easy = list(takewhile(rational, later))
    hard = [
        name
        for name in later
        if not rational(name) and set(syllabus.steps(symbols, [name])) <= {name, *posterior, *easy}
    ]
    derived = [*posterior, *easy, *_one_of(hard, rng)]
    computed = syllabus.steps(symbols, [*posterior, *_one_of(easy, rng)])
    # A wrong method must not give the right number, if any of the problems can see to that.
    problem = min(pool, key=lambda values: _hidden(family, computed, values))
    inputs = _inputs(problem, computed)
    pool = [values for values in pool if _inputs(values, computed) != inputs]
    questions: list[tuple[Any, ...]] = [("derive", name) for name in derived]
    questions += [("compute", name, inputs) for name in computed]
    questions += _slips(family, computed, pool, rng)
    numbered = (Question(number, *each) for number, each in enumerate(questions, 1))
    return Sheet(family.name, seed, tuple(numbered))


def _one_of(names: Sequence[str], rng: np.random.Generator) -> list[str]:
    return [names[int(rng.integers(len(names)))]] if names else []


def _easiest(family: Family, names: Sequence[str], rng: np.random.Generator) -> list[Values]:
    def effort(values: Values) -> float:
        answers = (worked(values.following, name, {}, ()) for name in names)
        return labour(answers) + labour(values.inputs.values())

    def sound(values: Values) -> bool:
        if any(map(_is_degenerate, values.inputs.values())):
            return False
        answers = [worked(values.true, name) for name in names]
        return all(answer is not None and np.abs(answer).max() > 1e-9 for answer in answers)

    ranked = sorted(by_hand.problems(family, rng, _DRAWN), key=effort)
    return [values for values, _ in zip(filter(sound, ranked), range(_EASIEST), strict=False)]


def _is_degenerate(value: Any) -> bool:
    """The easiest numbers of all, such as equal data or a column of zeros, teach nothing."""
    if np.ndim(value) == 2:
        return bool(np.linalg.matrix_rank(value) < min(value.shape) or not value.any(axis=1).all())
    return np.ndim(value) == 1 and len(set(value)) == 1


def _hidden(family: Family, names: Sequence[str], values: Values) -> float:
    """How many known mistakes go unseen on this problem; infinite if it is too hard."""
    right = {name: worked(values.true, name) for name in names}
    if not is_light(right.values()):
        return np.inf
    return sum(
        not plainly_differs(worked(mistake.planted, values), answer)
        for mistake in family.mistakes
        if (answer := right.get(mistake.quantity)) is not None
    )


def _inputs(values: Values, names: Sequence[str]) -> dict[str, Any]:
    """Those that `names` need, and the sizes."""
    needed = syllabus.beneath(values.symbols, names)
    return {
        name: np.asarray(values.inputs[name]).tolist()
        for name in values.symbols.public
        if name in values.inputs and (name in needed or _is_a_size(name, values))
    }


def _is_a_size(name: str, values: Values) -> bool:
    return type(values.inputs[name]) is int and name.isupper()


def _slips(
    family: Family,
    lines: Sequence[str],
    pool: list[Values],
    rng: np.random.Generator,
) -> Iterator[tuple[Any, ...]]:
    """Each on a problem of its own, and in a quantity of its own while there are any left."""
    mistakes = [m for m in family.mistakes if m.quantity in lines]
    mistakes = [mistakes[index] for index in rng.permutation(len(mistakes))]
    taken: list[str] = []
    while mistakes and len(taken) < _SLIPS:
        mistake = min(mistakes, key=lambda m: taken.count(m.quantity))
        mistakes.remove(mistake)
        for values in pool:
            if attempt := _attempt(family, mistake, lines, values):
                inputs = _inputs(values, lines)
                pool = [other for other in pool if _inputs(other, lines) != inputs]
                taken.append(mistake.quantity)
                yield "slip", mistake.quantity, inputs, attempt, mistake.slip
                break


def _attempt(
    family: Family, mistake: Mistake, lines: Sequence[str], values: Values
) -> dict[str, Any] | None:
    """The lines with the slip carried through, if they can be read and no other slip fits."""
    attempt = {}
    for name in lines:
        right = worked(values.true, name)
        wrong = worked(mistake.reaching, name, (), values, everywhere=False)
        if right is None or wrong is None or wrong.shape != right.shape:
            return None
        if name == mistake.quantity:
            rivals = [m for m in family.mistakes if m.quantity == name and m.slip != mistake.slip]
            others = [right, *(worked(rival.planted, values) for rival in rivals)]
            if not all(plainly_differs(other, wrong) for other in others):
                return None
        if not is_light([right, wrong]):
            return None
        # Through fractions, so that the sheet is the same to the last digit on every machine.
        attempt[name] = np.vectorize(lambda x: float(by_hand.fraction(x) or 0))(wrong).tolist()
    return attempt
