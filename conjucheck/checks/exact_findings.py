"""What the exact route has seen, as findings."""

from dataclasses import dataclass, field, replace
from functools import partial

from conjucheck.arrays import Points
from conjucheck.checks import hints
from conjucheck.checks.gradients import Fit
from conjucheck.checks.identity import COARSEST, Identity
from conjucheck.checks.subjects import Subject
from conjucheck.results import Finding, Outcome, Row, finite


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

    def record(self, subject: Subject, seen: Identity, hint: str | None) -> None:
        if not seen.holds:
            message = seen.support or (
                f"Bayes' rule fails for {subject.label}: log p - log q should be constant, and "
                + (
                    f"varies by {seen.spread:.2g} over the claim's own draws."
                    if seen.spread > seen.resolution
                    else "is not, away from the claim's own draws."
                )
            )
            self.add(subject, "disagrees", message, hint=hint)
        elif seen.resolution > COARSEST:
            self.add(subject, "skipped", _too_coarse(seen.resolution))
        else:
            self._resolved(seen.resolution)
            message = (
                f"Bayes' rule holds for {subject.label} at {seen.count} points, "
                f"to {seen.resolution:.0e} sd."
            )
            self.add(subject, "agrees", message)

    def moments(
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
                self.add(subject, "disagrees", message, quantity, hint)
            elif floor > COARSEST:
                self.add(subject, "skipped", _too_coarse(floor), quantity)
            else:
                self._resolved(floor)
                what = ("mean", "variance")[part]
                message = f"The {what} of {subject.label} is the model's, to {floor:.0e} sd."
                self.add(subject, "agrees", message, quantity)

    def evidence(self, seen: Identity | None, claimed: float | None, *, normalised: bool) -> None:
        known = seen is not None and seen.holds and seen.resolution <= COARSEST
        finding = partial(Finding, quantity="log_evidence", route="exact")
        if seen is None or not known:
            if claimed is not None:
                message = "It can be tested only once Bayes' rule holds for the whole posterior."
                verdict: Outcome = "skipped" if self.failed else "inconclusive"
                self.findings.append(finding(verdict=verdict, message=message))
            return
        message = f"The constant of Bayes' rule, log p - log q, is {seen.constant:.12g}."
        if claimed is None:
            if normalised:
                message += " No log evidence was claimed."
                self.findings.append(finding(verdict="skipped", message=message))
            return
        row = Row(label="log_evidence", closed_form=finite(claimed), gradient=seen.constant)
        result = finding(verdict="agrees", message=message)
        if not abs(claimed - seen.constant) <= max(10 * seen.resolution, 1e-9):
            message += f" The claimed log evidence is {claimed:.12g}."
            result = finding(verdict="disagrees", message=message, blame="formula or model")
            if not normalised:
                hint = "A potential or a flat prior may drop constants from the model's density."
                result = replace(result, verdict="inconclusive", blame=None, hint=hint)
            result = replace(result, rows=(row,))
        self.findings.append(result)

    def _resolved(self, resolution: float) -> None:
        self.resolution = max(self.resolution or 0.0, resolution)

    def add(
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
            self.findings.append(finding)
            self.by_subject.setdefault(subject, []).append(finding)


def _too_coarse(resolution: float) -> str:
    return f"Rounding limits Bayes' rule to {resolution:.0e} sd here, coarser than {COARSEST:g}."
