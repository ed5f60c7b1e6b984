"""Say what is wrong with a formula. A slip is named only if it gives the same wrong numbers."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from conjucheck.arrays import Array
from conjucheck.checks import trials
from conjucheck.checks.trials import Trial
from conjucheck.claims.formula import Formula
from conjucheck.claims.symbols import Mistake, Undefined, Values
from conjucheck.families.record import Family

type Guess = Callable[[Values], Any]

_MATCH = 1e-7
_LEAST_MATCHES = 2  # one problem alone can match by chance
_TRANSFORMS: dict[str, Callable[[Array], Any]] = {
    "the inverse of the right value": lambda x: np.linalg.inv(x) if x.ndim == 2 else 1 / x,
    "the reciprocal of the right value, entry by entry": lambda x: 1 / x,
    "the transpose of the right value": np.transpose,
    "the square root of the right value": np.sqrt,
    "the square of the right value": np.square,
    "the exponential of the right value": np.exp,
    "the logarithm of the right value": np.log,
    "right on the diagonal and zero elsewhere": lambda x: np.diag(np.diag(x)),
    "the diagonal of the right value": np.diag,
}


def sizes(values: Values) -> str:
    counts = [f"{name} = {n}" for name, n in values.inputs.items() if type(n) is int]
    return ", ".join(counts)


def diagnose(formula: Formula, tried: Sequence[Trial], family: Family) -> str | None:
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        own = [m for m in family.mistakes if m.quantity == formula.quantity]
        for mistakes in (own, family.mistakes):
            guesses = _known(formula, mistakes)
            if known := dict.fromkeys(slip for slip, guess in guesses if _explains(guess, tried)):
                return f"Likely slip: {'; or '.join(known)}."
        return next(_descriptions(formula, tried), None)


def by_a_factor(tried: Sequence[Trial]) -> str | None:
    """For a formula that claims no symbol: whether it is off by one factor throughout."""
    ratios = [
        float(np.vdot(t.observed, t.expected) / np.vdot(t.expected, t.expected))
        for t in tried
        if t.observed is not None and t.comparable and t.expected.any()
    ]
    if not ratios or not all(
        t.observed is not None and trials.close(t.observed, ratios[0] * t.expected, 1e-5)
        for t in tried
    ):
        return None
    return (
        "The sign is wrong."
        if np.isclose(ratios[0], -1)
        else f"It is {ratios[0]:.4g} times the right value."
    )


def _known(formula: Formula, mistakes: Sequence[Mistake]) -> Iterator[tuple[str, Guess]]:
    """Each known slip, made in this formula or in a step that it works out for itself."""
    kept = set(formula.uses) - {formula.quantity}
    for mistake in mistakes:
        for everywhere in (False, True)[: 1 + bool(mistake.misread)]:
            if everywhere or mistake.quantity not in kept:
                yield (
                    mistake.slip,
                    partial(mistake.reaching, formula.quantity, kept, everywhere=everywhere),
                )


def _explains(guess: Guess, tried: Sequence[Trial]) -> bool:
    """Whether `guess` gives the formula's numbers wherever it gives any, the wrong ones too."""
    matches = 0
    for trial in tried:
        if trial.observed is None:
            continue
        try:
            guessed = trials.numbers(guess(trial.values), trial.observed)
        except Undefined:
            continue
        except (ValueError, TypeError, ArithmeticError):
            return False
        if not np.isfinite(trial.observed).all() and not np.isfinite(guessed).all():
            continue
        if not trials.close(guessed, trial.observed, max(_MATCH, trial.tolerance)):
            return False
        matches += not trial.passed
    return matches >= _LEAST_MATCHES


def _scalars(values: Values) -> dict[str, Guess]:
    """Simple expressions in the problem's numbers, in which a slip may be told."""
    names = [name for name, value in values.inputs.items() if np.ndim(value) == 0]
    forms: dict[str, Callable[[float], Any]] = {
        "{}": lambda x: x,
        "1 / {}": lambda x: 1 / x,
        "{}^2": lambda x: x**2,
        "1 / {}^2": lambda x: x**-2.0,
        "sqrt({})": np.sqrt,
        "1 / sqrt({})": lambda x: x**-0.5,
        "{} / 2": lambda x: x / 2,
        "{} / 2 ln(2 pi)": lambda x: x / 2 * np.log(2 * np.pi),
    }

    def apply(form: Callable[..., Any], arguments: Sequence[str], values: Values) -> Any:
        return form(*map(values.true, arguments))

    single = {
        text.format(name): partial(apply, form, [name])
        for text, form in forms.items()
        for name in names
    }
    pairs = {f"{a} / {b}": partial(apply, np.divide, [a, b]) for a, b in permutations(names, 2)}
    logs = {
        f"{a} / 2 ln({b})": partial(apply, lambda a, b: a / 2 * np.log(b), [a, b])
        for a, b in permutations(names, 2)
    }
    return {**single, **pairs, **logs}


def _descriptions(formula: Formula, tried: Sequence[Trial]) -> Iterator[str]:
    """What can be seen from the numbers alone, the most telling first."""
    name = formula.quantity
    failed = [trial for trial in tried if not trial.passed]
    first = failed[0]

    def truth(values: Values) -> Array:
        return np.asarray(values.true(name), dtype=float)

    for other in first.values.symbols.public:
        if other != name and _explains(partial(Values.true, name=other), tried):
            yield f"What it computes is {other}."
    for text, transform in _TRANSFORMS.items():
        if _explains(lambda values, f=transform: f(truth(values)), tried):  # type: ignore[misc]
            yield f"{name} is {text}."
    if first.observed is not None and first.observed.shape == first.expected.shape:
        yield from _factor_or_offset(name, first, tried, truth)
        if all(
            t.observed is not None and trials.close(t.observed, t.expected, 1e-4) for t in failed
        ):
            yield "The error is small. Look for added jitter, a rounded constant or lost precision."
    for a, b in permutations([n for n, v in first.values.inputs.items() if type(v) is int], 2):
        below = [trial.values.true(a) < trial.values.true(b) for trial in tried]
        if below == [not trial.passed for trial in tried] and not all(below):
            yield f"It fails exactly where {a} < {b}."


def _factor_or_offset(
    name: str, first: Trial, tried: Sequence[Trial], truth: Callable[[Values], Array]
) -> Iterator[str]:
    assert first.observed is not None
    largest = np.abs(first.expected).argmax()
    ratio = float(first.observed.flat[largest] / first.expected.flat[largest])
    offset = float(first.observed.flat[largest] - first.expected.flat[largest])
    size, factor = (
        ("large", ratio) if abs(ratio) >= 1 else ("small", 1 / ratio if ratio else np.inf)
    )
    scaled = f"{name} is {factor:.6g} times too {size}"
    moved = f"{name} is too {'large' if offset > 0 else 'small'} by {abs(offset):.6g}"
    power, sign = (1 if size == "large" else -1), np.sign(offset)

    if _explains(lambda values: -truth(values), tried):
        yield f"{name} has the wrong sign."
    if ratio and _explains(lambda values: ratio * truth(values), tried):
        yield f"{scaled}, on every problem."
    if _explains(lambda values: truth(values) + offset, tried):
        yield f"{moved}, on every problem."
    for text, scalar in _scalars(first.values).items():
        if _explains(lambda v, s=scalar: truth(v) * float(s(v)) ** power, tried):  # type: ignore[misc]
            yield f"{scaled}, which is {text}."
        if _explains(lambda v, s=scalar: truth(v) + sign * s(v), tried):  # type: ignore[misc]
            yield f"{moved}, which is {text}."
    if first.expected.size > 1 and ratio and trials.close(first.observed, ratio * first.expected):
        yield f"{scaled} on this problem."
