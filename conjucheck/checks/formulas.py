"""Formulas against the truth, on awkward problems, smallest first.

Each formula is handed the true values of the symbols that it uses, so a slip is blamed on its own
line and on no other.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from conjucheck.checks import slips, trials
from conjucheck.checks.trials import Trial
from conjucheck.claims.formula import Formula, circle
from conjucheck.claims.symbols import Mistake, Prior, Undefined, Values
from conjucheck.claims.user_code import Place, UserCodeError
from conjucheck.families.record import Family
from conjucheck.results import Counterexample, Finding

_LEAST_TRIALS = 5


@dataclass(frozen=True)
class Setting:
    """What a derivation is judged under."""

    family: Family
    prior: Prior
    declared: bool  # whether its author chose the prior, or it was inferred
    seed: int

    def problems(self, prior: Prior | None = None) -> tuple[Values, ...]:
        return problems_of(self.family, prior or self.prior, self.seed)


@cache
def problems_of(family: Family, prior: Prior, seed: int) -> tuple[Values, ...]:
    inputs = family.problems(prior, np.random.default_rng(seed))
    return tuple(Values(family.symbols, each) for each in inputs)


def judge(formulas: Sequence[Formula], setting: Setting) -> list[Finding]:
    return [_judge(formula, formulas, setting) for formula in formulas]


def planted(family: Family, mistake: Mistake, seed: int) -> list[Finding]:
    """The findings on the family's whole derivation, right but for `mistake`."""

    def right(name: str) -> Formula:
        textbook = family.symbols[name].textbook
        assert textbook is not None
        return Formula(name, family.symbols.uses(name), lambda values, _: values.call(textbook))

    def wrong(values: Values, columns: bool) -> Any:
        try:
            return mistake.planted(values)
        except ValueError as error:  # shapes that do not fit
            raise UserCodeError(mistake.quantity, error, Place()) from error

    formulas = [
        replace(right(name), evaluate=wrong) if name == mistake.quantity else right(name)
        for name in family.symbols.quantities
    ]
    return judge(formulas, Setting(family, Prior(), True, seed))


def attempts(formula: Formula, problems: Sequence[Values]) -> tuple[list[Trial], bool]:
    """The trials, and whether they took vectors as columns."""

    def run(columns: bool) -> list[Trial]:
        results = (trials.run(formula, values, columns=columns) for values in problems)
        return [trial for trial in results if trial]

    flat = run(False)
    # Code that is written for columns fails loudly without them; a silent slip gets no retry.
    if any(trial.complaint for trial in flat):
        columns = run(True)
        if sum(bool(t.complaint) for t in columns) < sum(bool(t.complaint) for t in flat):
            return columns, True
    return flat, False


def _holds(formula: Formula, problems: Sequence[Values]) -> bool:
    return all(trial.passed for trial in attempts(formula, problems)[0])


def _judge(formula: Formula, formulas: Sequence[Formula], setting: Setting) -> Finding:
    finding: Callable[..., Finding] = partial(
        Finding,
        quantity=formula.quantity,
        route="formula",
        file=formula.place.file,
        line=formula.place.line,
    )
    tried, columns = attempts(formula, setting.problems())
    failed = next((trial for trial in tried if not trial.passed), None)
    if doubt := _doubt(formula, formulas, setting, tried):
        return finding(verdict="inconclusive", message=doubt[0], hint=doubt[1])
    if failed is None:
        tolerance = max(trial.tolerance for trial in tried)
        how = ", with vectors as columns" if columns else ""
        message = f"Right on all {len(tried)} problems, to {tolerance:.0e}{how}."
        return finding(verdict="agrees", message=message)
    return finding(
        verdict="disagrees",
        message=failure(formula.quantity, failed, tried),
        hint=slips.diagnose(formula, tried, setting.family),
        blame="formula",
        line=failed.line or formula.place.line,
        counterexample=counterexample(formula.uses, failed),
    )


def counterexample(uses: Sequence[str], failed: Trial) -> Counterexample:
    inputs = {}
    for name in uses:
        with suppress(Undefined):
            inputs[name] = _plain(failed.values.true(name))
    return Counterexample(
        problem=slips.sizes(failed.values),
        inputs=inputs,
        expected=_plain(failed.expected),
        observed=None if failed.observed is None else _plain(failed.observed),
    )


def _doubt(
    formula: Formula, formulas: Sequence[Formula], setting: Setting, tried: Sequence[Trial]
) -> tuple[str, str | None] | None:
    """Why neither passing nor failing settles this formula, and what would."""
    prior, passed = setting.prior, all(trial.passed for trial in tried)
    if passed and len(tried) < _LEAST_TRIALS:
        return f"The symbols that it uses do not all exist under the prior {prior}.", None
    if passed and (names := circle(formula, formulas)):
        message = f"It rests only on itself, through {' and '.join(names)}."
        return message, "Write one of them in terms of the data and the prior."
    if setting.declared:
        return None
    uses = set(formula.uses)
    if (
        not (passed or prior.zero_mean or "m_0" in uses)
        and "m_0" in setting.family.symbols
        and _holds(formula, setting.problems(replace(prior, zero_mean=True)))
    ):
        return (
            "It is right only for m_0 = 0, and never names m_0: a term may have been dropped.",
            'If your prior has mean zero, say so: PRIOR = "zero-mean", or --prior zero-mean.',
        )
    if (
        passed
        and prior.isotropic
        and uses & {"S_0", "S_0_inv"}
        and "alpha" not in uses
        and not _holds(formula, setting.problems(replace(prior, isotropic=False)))
    ):
        return (
            "It takes any S_0, and is right only where S_0 = I / alpha.",
            'If your prior is of that form, say so: PRIOR = "isotropic", or --prior isotropic.',
        )
    return None


def failure(quantity: str, trial: Trial, tried: Sequence[Trial]) -> str:
    if trial.observed is None:
        what = trial.complaint
    elif trial.observed.shape != trial.expected.shape:
        wanted = f"shape {trial.expected.shape}" if trial.expected.ndim else "one number"
        what = f"has shape {trial.observed.shape} where it should have {wanted}"
    elif not np.isfinite(trial.observed).all():
        what = "is NaN or infinite"
    else:
        what = f"is off by {trials.distance(trial.observed, trial.expected):.2g} of its size"
    count = sum(not each.passed for each in tried)
    return (
        f"It fails on {count} of {len(tried)} problems. On the smallest, "
        f"{quantity} {str(what).rstrip('.')}."
    )


def _plain(value: Any) -> Any:
    array = np.asarray(value)
    return np.where(np.isfinite(array), array, np.array(None)).tolist()
