"""Take a case through the routes that apply to it, and write the report."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from conjucheck import verdict
from conjucheck.arrays import Shape
from conjucheck.case import Case
from conjucheck.checks import plots, rows, stating, trace_saving
from conjucheck.checks.subjects import Subject, bind, names_used
from conjucheck.claims.adapters import as_law
from conjucheck.claims.draws import Draws, Trace
from conjucheck.claims.entries import is_function
from conjucheck.claims.user_code import UserCodeError
from conjucheck.errors import InputError, unknown
from conjucheck.render import files
from conjucheck.report import Report
from conjucheck.results import Finding, Resolution, Table
from conjucheck.settings import Settings
from pymc_models import SamplerError
from pymc_models.collector import rarely

if TYPE_CHECKING:
    from conjucheck.checks.exact_findings import Exact
    from conjucheck.checks.looks import Look
    from pymc_models.target import Target


@dataclass
class _Evidence:
    """What the routes have found so far."""

    subjects: Sequence[Subject] = ()
    exact: "Exact | None" = None
    look: "Look | None" = None
    more: list[Finding] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


def judge(case: Case, settings: Settings, draws: Any = None) -> Report:
    # The chains take the cores. BLAS's own threads only slow small matrices, and change digits.
    with threadpool_limits(1, user_api="blas"), rarely():
        return _judge(case, settings, draws)


def _judge(case: Case, settings: Settings, draws: Any) -> Report:
    trace = None if draws is None else Trace.of(draws)
    if case.model is None:
        if trace is None:
            raise InputError("There is nothing to compare with: give model=, draws= or both.")
        if settings.exact_only or case.log_evidence is not None:
            raise InputError("exact_only and log_evidence need the exact route, and so model=.")
    if settings.exact_only and trace is not None:
        raise InputError("exact_only looks at no draws, so it cannot go with a given trace.")
    if settings.evidence and case.log_evidence is None:
        raise InputError("No log evidence is claimed for SMC to test; an improper prior has none.")
    if settings.loo and case.leave_one_out is None:
        raise InputError("Exact leave-one-out is for the regressions with one output.")
    if settings.save_trace:
        files.check_destination(settings.save_trace, trace_saving.EXTENSIONS)
    found = _Evidence()
    # Each route has its own stream, so that leaving one out does not change the other.
    streams = np.random.default_rng(settings.seed).spawn(3)
    try:
        if case.model is None:
            assert trace is not None
            _with_draws(case, trace, settings, streams[1], found)
        else:
            _with_model(case, trace, settings, streams, found)
    except UserCodeError as error:
        failure = Finding(
            quantity=error.name,
            verdict="disagrees",
            route="formula",
            message=f"The claim for {error.name} gives no distribution: {error}",
            blame="formula",
            file=error.place.file,
            line=error.place.line,
        )
        found.more.append(failure)
    except SamplerError as error:
        failure = Finding(
            quantity="chains",
            verdict="inconclusive",
            route="health",
            message=str(error),
            hint="Rescale the inputs, try another sampler, or ask for the exact route alone.",
        )
        found.more.append(failure)
    if settings.save_trace and found.look:
        with files.drafted(settings.save_trace) as draft:
            trace_saving.write(found.look.draws, found.subjects, draft)
    return _report(case, settings, found)


def _with_draws(
    case: Case, trace: Trace, settings: Settings, rng: np.random.Generator, found: _Evidence
) -> None:
    from conjucheck.checks import looks

    variables = list(trace.variables)
    names = [name for used in names_used(case, variables).values() for name in used]
    draws = trace.select({name: _claimed_shape(case, name) for name in names})
    found.subjects = bind(case, variables, lambda name: draws.values[name].shape[2:], ())
    found.look = looks.look(
        found.subjects, draws, level=settings.false_alarm, wanted=settings.resolution, rng=rng
    )


def _claimed_shape(case: Case, name: str) -> Shape | None:
    """A variable's shape, where a claim tells it; a scalar claim may cover a vector."""
    claims = {**case.conditionals, **case.predictive, **case.posterior, **case.marginals}
    if name not in claims or is_function(claims[name]):
        return None
    return as_law(name, claims[name], None).shape or None


def _with_model(
    case: Case,
    trace: Trace | None,
    settings: Settings,
    streams: Sequence[np.random.Generator],
    found: _Evidence,
) -> None:
    from conjucheck.checks import exact
    from pymc_models import forward
    from pymc_models.target import Target

    variables = Target(case.model).variables
    used = names_used(case, variables)
    unknowns = [name for role, names in used.items() if role != "predictive" for name in names]
    for name in unknowns:
        if case.model[name] in case.model.observed_RVs:
            raise InputError(
                f"{name!r} is observed, so it has no posterior; claim it as predictive."
            )
    target = Target(case.model, unknowns)
    if not target.names:
        raise InputError("model has no unknown variable that its data or a claim rests on.")
    derived = [n for n in dict.fromkeys(unknowns + used["predictive"]) if n not in target.names]
    start = {name: value[None] for name, value in target.start(transformed=False).items()}
    shapes = {
        n: v.shape[1:] for n, v in (start | forward.draw(target, derived, start, 1, 0)).items()
    }
    found.subjects = bind(case, variables, shapes.__getitem__, target.names)
    given = None
    if trace is not None:  # before any slow work, as it may be refused
        given = trace.select({n: shape for n, shape in shapes.items() if n in trace.variables})
        lacking = [name for name in unknowns + used["predictive"] if name not in given.values]
        # What the draws lack, the model can derive only from all of its unknowns.
        if lacking and not set(target.names) <= set(given.values):
            raise unknown("variable, in draws,", lacking[0], trace.variables)
    found.exact = exact.run(found.subjects, target, case, streams[0])
    if settings.evidence:  # a second sampler shares the budget
        settings = replace(settings, false_alarm=settings.false_alarm / 2)
    if not settings.exact_only:
        found.look = _sample(found, target, derived, given, settings, streams[1])
    _extras(case, found, target, settings, streams[2])


def _extras(
    case: Case, found: _Evidence, target: "Target", settings: Settings, rng: np.random.Generator
) -> None:
    """The checks that are run only when asked for."""
    exact, look = found.exact, found.look
    assert exact is not None
    if settings.loo and case.leave_one_out:
        from conjucheck.checks import loo

        factors = [subject for subject in found.subjects if subject.role == "posterior"]
        holds = all(exact.outcome(subject, subject.name) == "agrees" for subject in factors)
        claim, entries = case.leave_one_out(), [subject.entry for subject in factors]
        resolution = exact.resolution if holds else None
        found.more.append(loo.by_bayes_rule(claim, entries, target, resolution, rng))
        if look and not look.health.faults and set(target.names) <= set(look.draws.values):
            finding, table = loo.beside_psis(claim, entries, target, look.draws, rng)
            found.more.append(finding)
            found.tables.append(table)
    if settings.evidence and case.log_evidence is not None:
        from conjucheck.checks import evidence

        outcome = next(f.verdict for f in exact.findings if f.quantity == "log_evidence")
        found.more.append(
            evidence.against_smc(target, case.log_evidence, outcome, settings.false_alarm, rng)
        )


def _sample(
    found: _Evidence,
    target: "Target",
    derived: Sequence[str],
    given: Draws | None,
    settings: Settings,
    rng: np.random.Generator,
) -> "Look":
    from conjucheck.checks import looks
    from pymc_models import forward

    def completed(draws: Draws) -> Draws:
        """With the predictions and derived variables that they lack, drawn by the model."""
        names = [name for name in derived if name not in draws.values]
        free = {name: values for name, values in draws.flat().items() if name in target.names}
        if not all(np.isfinite(values).all() for values in free.values()):
            return draws  # the health gate will say so
        new = forward.draw(target, names, free, prod(draws.layout), int(rng.integers(2**31)))
        shaped = {name: v.reshape(*draws.layout, *v.shape[1:]) for name, v in new.items()}
        return replace(draws, values=draws.values | shaped)

    if given is not None:
        level, wanted = settings.false_alarm, settings.resolution
        return looks.look(found.subjects, completed(given), level=level, wanted=wanted, rng=rng)

    from pymc_models.sampling import Sampler

    sampler = Sampler(target)

    def source(method: str, chains: int, draws: int, seed: int, accept: float) -> Draws:
        run = sampler.run(method, chains=chains, draws=draws, seed=seed, target_accept=accept)
        return completed(Draws(run.values, run.divergences, run.diverging))

    return looks.sequential(
        found.subjects,
        source,
        settings,
        rng,
        first_method="nuts" if target.discrete else "nutpie",
        width=sum(prod(shape) for shape in target.shapes.values()),
        decided=bool(found.exact and found.exact.failed),
    )


def _report(case: Case, settings: Settings, found: _Evidence) -> Report:
    exact, look = found.exact, found.look
    findings = list(exact.findings) if exact else []
    sampled_resolution = look.resolution if look and not look.health.faults else Resolution()
    resolution = verdict.rounded_up(
        replace(sampled_resolution, exact=exact.resolution if exact else None)
    )
    chains = None
    figures = plots.make(
        found.subjects, case.curve, look.draws if look and look.health.usable else None
    )
    if look:
        from conjucheck.checks import error_plots, sampled

        figures += tuple(error_plots.make(look)) if look.tests else ()
        findings += sampled.findings(found.subjects, look, exact)
        findings = sampled.with_marginals_hint(findings, found.subjects, look)
        chains = sampled.chains(look)
    elif exact:
        findings = _alone(exact, strict=settings.exact_only)
    findings += found.more
    libraries = ("pymc", "pytensor", "nutpie") if case.model is not None else ()
    return Report.of(
        findings,
        title=case.title,
        description=case.description,
        equations=case.equations,
        listing=() if case.equations else stating.lines(case, found.subjects),
        resolution=resolution,
        chains=chains,
        tables=tuple(found.tables),
        plots=figures,
        seed=settings.seed,
        settings=settings.stated(),
        versions=verdict.versions("arviz-stats", *libraries),
    )


def _alone(exact: "Exact", *, strict: bool) -> list[Finding]:
    """The exact findings with their numbers. If `strict`, no draws make up for a skipped one."""
    findings = []
    for subject, own in exact.by_subject.items():
        fit = exact.fits.get(subject)
        table = list(rows.from_gradients(subject, fit)) if fit else []
        for finding in own:
            unjudged = strict and finding.verdict == "skipped" and not exact.failed
            findings.append(
                replace(
                    finding,
                    verdict="inconclusive" if unjudged else finding.verdict,
                    rows=tuple(row for quantity, row in table if quantity == finding.quantity),
                )
            )
    return findings + [finding for finding in exact.findings if finding.variable is None]
