"""The exact route: each claim against the model's own log density, with no sampling."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from math import prod
from typing import Any

import numpy as np

from analytic import Gaussian
from conjucheck.arrays import Points
from conjucheck.case import Case
from conjucheck.checks import gradients, hints, identity, mending, probes
from conjucheck.checks.exact_findings import Exact
from conjucheck.checks.identity import COARSEST, Identity, LogDensity, Probes
from conjucheck.checks.subjects import Subject, is_normal
from conjucheck.claims.entries import Entry, joint_draws, joint_logpdf
from conjucheck.claims.laws import Law, Normal
from conjucheck.results import Finding, Outcome
from pymc_models import forward
from pymc_models.density import LogDensity as ModelDensity
from pymc_models.target import Target

_PRIOR_DRAWS = 1000
_REDUCTION_WIDTHS = np.repeat([1.0, 10.0], [8, 3])  # each point costs a pass over all the data


def run(
    subjects: Sequence[Subject],
    target: Target,
    case: Case,
    rng: np.random.Generator,
) -> Exact:
    route = _Route(subjects, target, rng)
    if case.full_model is not None:
        route.reduction(Target(case.full_model))
    route.posterior(case.log_evidence)
    for role, check in (
        ("conditionals", route.conditional),
        ("marginals", route.marginal),
        ("predictive", route.predictive),
    ):
        for subject in subjects:
            if subject.role == role:
                check(subject)
    return route.result


def _gaussian(subject: Subject) -> Gaussian:
    law = subject.entry.law
    if isinstance(law, Normal):
        return law.gaussian
    assert law is not None
    assert law.margins is not None
    each, frozen = law.margins.each, law.margins.frozen
    return Gaussian(mean=each(frozen.mean()), covariance=np.diag(each(frozen.var())))


class _Route:
    def __init__(
        self, subjects: Sequence[Subject], target: Target, rng: np.random.Generator
    ) -> None:
        self.subjects, self.target, self.rng = subjects, target, rng
        self.result = Exact()
        self.factors = [subject for subject in subjects if subject.role == "posterior"]

    @cached_property
    def density(self) -> ModelDensity:
        return ModelDensity(self.target)

    @cached_property
    def from_model(self) -> Points:
        self.result.prior = forward.spread(self.target, _PRIOR_DRAWS, int(self.rng.integers(2**31)))
        return probes.take(self.result.prior, slice(probes.MODEL_POINTS))

    def reduction(self, full: Target) -> None:
        """The model stands in for `full`, so the two log densities must be equal."""
        entries, widths = [subject.entry for subject in self.factors], _REDUCTION_WIDTHS
        points = Probes(
            joint_draws(entries, widths, self.rng), np.zeros(len(widths), int), widths == 1
        )
        seen = identity.check(
            ModelDensity(full),
            self.density,
            points,
            self.rng,
            conditioning=max(law.conditioning for law in self._laws(entries, points)),
        )
        equal = seen.holds and abs(seen.constant) <= seen.resolution <= COARSEST
        message = (
            f"Its log density is the full model's at {seen.count} points, to {seen.resolution:.0e}."
            if equal
            else "The reduced model's log density could not be shown to equal the full model's."
        )
        verdict: Outcome = "agrees" if equal else "inconclusive"
        self.result.findings.append(
            Finding(quantity="reduced model", verdict=verdict, route="exact", message=message)
        )

    def posterior(self, log_evidence: float | None) -> None:
        seen = None
        if reason := self._obstacle([s.name for s in self.factors]):
            for subject in self.factors:
                self.result.add(subject, "skipped", reason)
        else:
            seen = self._product(self.factors)
        self.result.evidence(seen, log_evidence, normalised=self.target.normalised)

    def conditional(self, subject: Subject) -> None:
        entry = subject.entry
        derived = [name for name in (entry.name, *entry.parents) if name not in self.target.names]
        if derived:
            self.result.add(subject, "skipped", self._obstacle(derived) or "")
        elif len(self._bases[entry.name]):
            points = probes.along(entry, self._bases, self.from_model, self.rng)
            logq = partial(joint_logpdf, [entry])
            seen = self._check(logq, points, [entry])
            self.result.record(subject, seen, self._advice(seen, logq, points, entry))
        else:
            self.result.add(
                subject, "skipped", "No point was found at which the model has density."
            )

    def marginal(self, subject: Subject) -> None:
        """A marginal times the full conditional of the only other variable is the joint."""
        rest = [name for name in self.target.names if name != subject.name]
        others = [
            other.entry
            for other in self.subjects
            if [other.name] == rest
            and other.role == "conditionals"
            and self.result.outcome(other, other.name) == "agrees"
        ]
        whole = subject.joint or prod(subject.entry.shape) == 1
        if subject.name in self.target.names and whole and len(others) == len(rest):
            self._product([subject], others)
        else:
            self.result.add(
                subject, "skipped", "Bayes' rule gives no test of a marginal on its own."
            )

    def predictive(self, subject: Subject) -> None:
        wider = Target(self.target.model, [*self.target.names, subject.name])
        if subject.updated:
            # p(t* | t) q(theta | t, t*) is a joint posterior like any other.
            route = _Route([subject], wider, self.rng)
            route.result = replace(self.result, prior={})
            route._product([subject], subject.updated)
            self.result.resolution = route.result.resolution
            return
        weights = next(
            ((s, f) for s, f in self.result.fits.items() if s.role != "predictive"), None
        )
        leaf = subject.name in wider.names and len(wider.names) == 2
        small = prod(subject.entry.shape) <= gradients.MOST_PREDICTIONS
        fit = None
        if weights and leaf and small and is_normal(subject.entry.law):
            fit = _attempt(
                gradients.predictive,
                ModelDensity(wider).gradient,
                (weights[0].name, subject.name),
                (weights[0].entry.shape, subject.entry.shape),
                weights[1],
                _gaussian(subject),
                self.rng,
            )
        if fit is None:
            reason = (
                "A predictive is tested exactly where it is an unobserved variable of at most "
                f"{gradients.MOST_PREDICTIONS} values, and it and the posterior are Gaussian."
            )
            self.result.add(subject, "skipped", reason)
            return
        self.result.fits[subject] = fit
        floor = max(fit.rounding, self.result.resolution or 0.0, 1e-9)
        errors = (fit.mean_error, fit.sd_error) if subject.joint else fit.margin_errors
        self.result.moments(subject, fit, errors, floor)

    @cached_property
    def _bases(self) -> Points:
        """Values of all the variables at which to try full conditionals."""
        if self.factors and all(self.result.outcome(s, s.name) == "agrees" for s in self.factors):
            return joint_draws([s.entry for s in self.factors], np.ones(probes.GROUPS), self.rng)
        entries = [
            s.entry
            for s in self.subjects
            if s.role == "conditionals" and {s.name, *s.entry.parents} <= set(self.target.names)
        ]
        start = self.target.start(transformed=False)
        starts = {
            name: np.concatenate([values, start[name][None]])
            for name, values in self.from_model.items()
        }
        return probes.gibbs_bases(entries, starts, self.density, self.rng)

    def _obstacle(self, names: Sequence[str]) -> str | None:
        """Why Bayes' rule cannot test a product over `names`."""
        if derived := [name for name in names if name not in self.target.names]:
            return (
                f"The model has no density for {', '.join(derived)}, which it derives from other "
                "variables, as a non-centred model does."
            )
        if left := [name for name in self.target.names if name not in names]:
            return (
                f"Bayes' rule needs the whole posterior, and {', '.join(left)} is left unclaimed."
            )
        return None

    @staticmethod
    def _laws(entries: Sequence[Entry], points: Probes) -> list[Law]:
        return [entry.at(probes.take(points.points, slice(2))) for entry in entries]

    def _check(self, logq: LogDensity, points: Probes, entries: Sequence[Entry]) -> Identity:
        laws, lone = (
            self._laws(entries, points),
            len(self.target.names) == 1 and is_normal(entries[0].law),
        )
        return identity.check(
            self.density,
            logq,
            points,
            self.rng,
            epsilon=max(self.density.epsilon, *(law.epsilon for law in laws)),
            conditioning=max(law.conditioning for law in laws),
            finest=identity.FINEST_GAUSSIAN if lone else identity.FINEST,
            discrete=self.target.discrete,
        )

    def _product(self, subjects: Sequence[Subject], trusted: Sequence[Entry] = ()) -> Identity:
        entries = [*(subject.entry for subject in subjects), *trusted]
        logq = partial(joint_logpdf, entries)
        points = probes.joint(entries, self.from_model, self.rng)
        seen = self._check(logq, points, entries)
        first, fit = subjects[0], None
        if len(entries) == 1 and is_normal(first.entry.law) and not self.target.discrete:
            fit = _attempt(
                gradients.posterior,
                self.density.gradient,
                first.name,
                first.entry.shape,
                _gaussian(first),
                self.rng,
            )
        if fit is not None:
            self.result.fits[first] = fit
        if seen.holds or (len(subjects) == 1 and (fit is None or seen.support)):
            advice = self._advice(seen, logq, points, None if trusted else first.entry)
            for subject in subjects:
                self.result.record(subject, seen, advice)
        elif fit is not None:
            errors = (fit.mean_error, fit.sd_error)
            floor = max(seen.resolution, fit.rounding)
            advice = self._advice(seen, logq, points, None)
            self.result.moments(first, fit, errors, floor, failed=True, cause=advice)
        else:
            self._attribute(subjects, seen, logq, probes.take(points.points, points.core))
        return seen

    def _attribute(
        self, subjects: Sequence[Subject], seen: Identity, logq: LogDensity, bases: Points
    ) -> None:
        """Vary one variable at a time, to see which factor of a failed product is at fault."""
        lines = {s: probes.along(s.entry, bases, self.from_model, self.rng) for s in subjects}
        alone = {s: self._check(logq, lines[s], [s.entry]) for s in subjects}
        wrong = [subject for subject in subjects if not alone[subject].holds]
        for subject in subjects:
            # Varying a variable also moves the factors that depend on it.
            children = [s.name for s in wrong if subject.name in s.entry.parents]
            if children:
                reason = f"It cannot be judged apart from the claim for {', '.join(children)}."
                self.result.add(subject, "skipped", reason)
            elif wrong:
                advice = self._advice(alone[subject], logq, lines[subject], subject.entry)
                self.result.record(subject, alone[subject], advice)
            else:
                self.result.record(subject, seen, None)

    def _advice(
        self, seen: Identity, logq: LogDensity, points: Probes, entry: Entry | None
    ) -> str | None:
        if seen.holds:
            return None
        if not seen.spread > seen.resolution:
            far = "The claim is right near its centre and wrong far out: is there another mode?"
            return (
                "The supports differ."
                if seen.support
                else far
                if seen.resolution < COARSEST
                else None
            )
        mended = partial(mending.suggest, self.target, self.density, logq, points, entry)
        return hints.small_error(seen.spread) or _attempt(mended)


def _attempt[T](function: Callable[..., T], *arguments: Any) -> T | None:
    try:
        return function(*arguments)
    except (NotImplementedError, TypeError):  # how PyTensor says that an operation has no gradient
        return None
