"""The report on a derivation's formulas, however they were written."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

import analytic
from conjucheck import families, verdict
from conjucheck.checks import formulas as route
from conjucheck.claims.formula import Formula
from conjucheck.claims.symbols import Values, prior_in_force
from conjucheck.errors import InputError, unknown
from conjucheck.families.record import Family
from conjucheck.merging import merged
from conjucheck.report import Report
from conjucheck.results import Finding
from conjucheck.settings import Settings


@dataclass(frozen=True)
class Request:
    family: str | None
    prior: str | None
    only: tuple[str, ...]
    mcmc: bool
    settings: Settings

    @property
    def record(self) -> Family:
        return families.family(self.family or families.DEFAULT_FAMILY)


def report(
    path: str, formulas: Sequence[Formula], notes: Sequence[Finding], request: Request
) -> Report:
    """`notes` are findings on what the file holds besides `formulas`."""
    family, seed = request.record, request.settings.seed
    prior = prior_in_force(request.prior, (name for f in formulas for name in f.uses))
    for formula in formulas:
        if "alpha" in formula.uses and "S_0" in family.symbols and not prior.isotropic:
            raise InputError(
                f"{path}:{formula.place.line}: {formula.quantity} takes alpha, which the declared "
                f"prior {prior} does not have. Take S_0, or declare the prior isotropic."
            )
    claimed = [formula.quantity for formula in formulas]
    for name in request.only:
        if name not in claimed:
            raise unknown(f"formula, in {path},", name, claimed)
    setting = route.Setting(family, prior, request.prior is not None, seed)
    findings = [_replayable(f, path, request) for f in route.judge(formulas, setting)] + list(notes)
    findings = [f for f in findings if f.quantity in request.only or not request.only]
    description, settings = f"{family.title}.", {"family": family.name}
    if "m_0" in family.symbols:
        source = "as declared" if setting.declared else "as the arguments imply"
        description += f" The prior is taken to be {prior}, {source}."
        settings["prior"] = str(prior)
    result = Report.of(
        sorted(findings, key=lambda finding: finding.line or 0),
        title=path,
        description=description,
        equations=family.model,  # the formulas under test are the user's
        listing=tuple(
            f.place.source() for f in formulas if f.quantity in (request.only or claimed)
        ),
        seed=seed,
        settings=settings,
        versions=verdict.versions(),
    )
    if not request.mcmc:
        return result
    chosen = [f for f in formulas if f.quantity in request.only or not request.only]
    return merged([result, *_witnesses(chosen, setting, request.settings, result)])


def _replayable(finding: Finding, path: str, request: Request) -> Finding:
    if finding.counterexample is None:
        return finding
    words = ["conjucheck", "check", path, "--only", finding.quantity]
    options = {"seed": request.settings.seed, "family": request.family, "prior": request.prior}
    words += [word for key, value in options.items() if value for word in (f"--{key}", str(value))]
    example = replace(finding.counterexample, replay=shlex.join(words))
    return replace(finding, counterexample=example)


def _witnesses(
    formulas: Sequence[Formula], setting: route.Setting, settings: Settings, first: Report
) -> list[Report]:
    """PyMC's view of the formulas' values, on the problem that is most likely to show a slip."""
    from conjucheck.judge import judge

    # A formula in doubt is right under some prior, and PyMC cannot tell which was meant.
    doubtful = {f.quantity for f in first.findings if f.verdict == "inconclusive"}
    problems = setting.problems()
    tried = {
        formula.quantity: {id(t.values): t for t in route.attempts(formula, problems)[0]}
        for formula in formulas
        if formula.quantity not in doubtful
    }

    def merit(values: Values) -> tuple[int, int]:
        usable = [t for each in tried.values() if (t := each.get(id(values))) and t.comparable]
        return len(usable), sum(not trial.passed for trial in usable)

    values = max(problems, key=merit)
    trials = {name: each.get(id(values)) for name, each in tried.items()}
    claimed = {name: t.observed for name, t in trials.items() if t and t.comparable}
    try:
        cases = setting.family.cases(replace(values, claimed=claimed))
    except analytic.InputError as error:
        message = f"The formulas' values make no distribution to sample against: {error}."
        skipped = Finding(
            quantity="mcmc", verdict="inconclusive", route="statistical", message=message
        )
        return [replace(first, findings=(skipped,), listing=())]
    share = replace(settings, false_alarm=settings.false_alarm / len(cases))
    reports = [judge(case, share) for case in cases]
    # The model is the family's own, so where it and a formula differ, the formula is at fault.
    return [
        replace(
            each,
            equations=(),
            listing=(),
            findings=tuple(
                replace(f, blame="formula") if f.blame == "formula or model" else f
                for f in each.findings
            ),
        )
        for each in reports
    ]
