"""The exact route: each claim against the model's own log density, with no sampling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import prod
from typing import Any

import numpy as np

from analytic import Gaussian
from conjucheck.arrays import Points
from conjucheck.case import Case
from conjucheck.checks import gradients, hints, identity, mending, probes
from conjucheck.checks.gradients import Fit
from conjucheck.checks.identity import COARSEST, Identity, LogDensity, Probes
from conjucheck.checks.subjects import Subject, is_normal
from conjucheck.claims.entries import Entry, joint_draws, joint_logpdf
from conjucheck.claims.laws import Law, Normal
from conjucheck.results import Finding, Outcome, Row, finite
from pymc_models import forward
from pymc_models.density import LogDensity as ModelDensity
from pymc_models.target import Target

_PRIOR_DRAWS = 1000
_REDUCTION_WIDTHS = np.repeat([1.0, 10.0], [8, 3])  # each point costs a pass over all the data


@dataclass
class Exact:
    """What the route found."""

    findings: list[Finding] = field(default_factory=list)
    by_subject: dict[Subject, list[Finding]] = field(default_factory=dict)
    fits: dict[Subject, Fit] = field(default_factory=dict)
    prior: Points = field(default_factory=dict)  # draws of it, to tell a forgotten likelihood
    resolution: float | None = None

    @property
    def failed(self) -> bool:
        return any(finding.verdict == "disagrees" for finding in self.findings)

    def outcome(self, subject: Subject, quantity: str) -> Outcome:
        """On one quantity of a subject or, where the route names no such, on the whole subject."""
        own = self.by_subject.get(subject, [])
        verdicts = {f.verdict for f in [f for f in own if f.quantity == quantity] or own}
        worst: tuple[Outcome, ...] = ("disagrees", "inconclusive", "skipped", "agrees")
        return next((verdict for verdict in worst if verdict in verdicts), "skipped")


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
                self._add(subject, "skipped", reason)
        else:
            seen = self._product(self.factors)
        self._evidence(seen, log_evidence)

    def conditional(self, subject: Subject) -> None:
        entry = subject.entry
        derived = [name for name in (entry.name, *entry.parents) if name not in self.target.names]
        if derived:
            self._add(subject, "skipped", self._obstacle(derived) or "")
        elif len(self._bases[entry.name]):
            points = probes.along(entry, self._bases, self.from_model, self.rng)
            logq = partial(joint_logpdf, [entry])
            seen = self._check(logq, points, [entry])
            self._record(subject, seen, self._advice(seen, logq, points, entry))
        else:
            self._add(subject, "skipped", "No point was found at which the model has density.")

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
            self._add(subject, "skipped", "Bayes' rule gives no test of a marginal on its own.")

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
            self._add(subject, "skipped", reason)
            return
        self.result.fits[subject] = fit
        floor = max(fit.rounding, self.result.resolution or 0.0, 1e-9)
        errors = (fit.mean_error, fit.sd_error) if subject.joint else fit.margin_errors
        self._moments(subject, fit, errors, floor)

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
                self._record(subject, seen, advice)
        elif fit is not None:
            errors = (fit.mean_error, fit.sd_error)
            floor = max(seen.resolution, fit.rounding)
            advice = self._advice(seen, logq, points, None)
            self._moments(first, fit, errors, floor, failed=True, cause=advice)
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
                self._add(subject, "skipped", reason)
            elif wrong:
                advice = self._advice(alone[subject], logq, lines[subject], subject.entry)
                self._record(subject, alone[subject], advice)
            else:
                self._record(subject, seen, None)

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

    def _record(self, subject: Subject, seen: Identity, hint: str | None) -> None:
        if not seen.holds:
            message = seen.support or (
                f"Bayes' rule fails for {subject.label}: log p - log q should be constant, and "
                + (
                    f"varies by {seen.spread:.2g} over the claim's own draws."
                    if seen.spread > seen.resolution
                    else "is not, away from the claim's own draws."
                )
            )
            self._add(subject, "disagrees", message, hint=hint)
        elif seen.resolution > COARSEST:
            self._add(subject, "skipped", _too_coarse(seen.resolution))
        else:
            self._resolved(seen.resolution)
            message = (
                f"Bayes' rule holds for {subject.label} at {seen.count} points, "
                f"to {seen.resolution:.0e} sd."
            )
            self._add(subject, "agrees", message)

    def _moments(
        self,
        subject: Subject,
        fit: Fit,
        errors: tuple[float, float],
        floor: float,
        *,
        failed: bool = False,
        cause: str | None = None,
    ) -> None:
        """Judge a Gaussian's mean and covariance apart. If it `failed`, one is at fault."""
        texts = (
            "Its mean is {:.2g} sd from the model's.",
            "Its sds differ from the model's by up to {}.",
        )
        messages = (texts[0].format(errors[0]), texts[1].format(hints.share(errors[1])))
        advice = (hints.mean(fit), hints.covariance(fit, whole=subject.joint))
        for part, quantity in enumerate((subject.mean_name, subject.spread_name)):
            if errors[part] > floor or (failed and errors[part] == max(errors)):
                message = f"Bayes' rule fails for {subject.label}. {messages[part]}"
                hint = cause or hints.small_error(errors[part]) or advice[part]
                self._add(subject, "disagrees", message, quantity, hint)
            elif floor > COARSEST:
                self._add(subject, "skipped", _too_coarse(floor), quantity)
            else:
                self._resolved(floor)
                what = ("mean", "variance")[part]
                message = f"The {what} of {subject.label} is the model's, to {floor:.0e} sd."
                self._add(subject, "agrees", message, quantity)

    def _evidence(self, seen: Identity | None, claimed: float | None) -> None:
        known = seen is not None and seen.holds and seen.resolution <= COARSEST
        finding = partial(Finding, quantity="log_evidence", route="exact")
        if seen is None or not known:
            if claimed is not None:
                message = "It can be tested only once Bayes' rule holds for the whole posterior."
                verdict: Outcome = "skipped" if self.result.failed else "inconclusive"
                self.result.findings.append(finding(verdict=verdict, message=message))
            return
        message = f"The constant of Bayes' rule, log p - log q, is {seen.constant:.12g}."
        if claimed is None:
            if self.target.normalised:
                message += " No log evidence was claimed."
                self.result.findings.append(finding(verdict="skipped", message=message))
            return
        row = Row(label="log_evidence", closed_form=finite(claimed), gradient=seen.constant)
        result = finding(verdict="agrees", message=message)
        if not abs(claimed - seen.constant) <= max(10 * seen.resolution, 1e-9):
            message += f" The claimed log evidence is {claimed:.12g}."
            result = finding(verdict="disagrees", message=message, blame="formula or model")
            if not self.target.normalised:
                hint = "A potential or a flat prior may drop constants from the model's density."
                result = replace(result, verdict="inconclusive", blame=None, hint=hint)
            result = replace(result, rows=(row,))
        self.result.findings.append(result)

    def _resolved(self, resolution: float) -> None:
        self.result.resolution = max(self.result.resolution or 0.0, resolution)

    def _add(
        self,
        subject: Subject,
        verdict: Outcome,
        message: str,
        quantity: str | None = None,
        hint: str | None = None,
    ) -> None:
        for name in (
            [quantity] if quantity else dict.fromkeys((subject.mean_name, subject.spread_name))
        ):
            finding = Finding(
                quantity=name,
                verdict=verdict,
                route="exact",
                message=message,
                hint=hint,
                blame="formula or model" if verdict == "disagrees" else None,
                variable=subject.name,
                given=subject.entry.parents,
                file=subject.entry.place.file,
                line=subject.entry.place.line,
            )
            self.result.findings.append(finding)
            self.result.by_subject.setdefault(subject, []).append(finding)


def _attempt[T](function: Callable[..., T], *arguments: Any) -> T | None:
    try:
        return function(*arguments)
    except (NotImplementedError, TypeError):  # how PyTensor says that an operation has no gradient
        return None


def _too_coarse(resolution: float) -> str:
    return f"Rounding limits Bayes' rule to {resolution:.0e} sd here, coarser than {COARSEST:g}."
