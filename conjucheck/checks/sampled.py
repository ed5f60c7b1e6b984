"""Findings from a look at the draws, with the blame that the exact route allows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from conjucheck.checks import hints, rows
from conjucheck.checks.budget import Test
from conjucheck.checks.looks import Look
from conjucheck.checks.subjects import Subject
from conjucheck.results import Chains, Finding, Outcome, finite
from conjucheck.verdict import blame_after

if TYPE_CHECKING:
    from conjucheck.checks.exact_findings import Exact

_STATISTICS = {
    "mean": "a mean",
    "variance": "a variance",
    "cross": "a cross-product",
    "radius": "the log density",
    "shape": "a quantile",
    "dependence": "the dependence on another variable",
}


def chains(seen: Look) -> Chains:
    limits = [test.limit for test in seen.tests if test.kind in ("mean", "variance")]
    return Chains(
        sampler=seen.sampler,
        chains=seen.draws.layout[0],
        draws=seen.draws.layout[1],
        runs=seen.runs,
        r_hat=finite(seen.health.r_hat),
        ess=finite(seen.health.ess),
        divergences=seen.draws.divergences,
        z_limit=finite(max(limits, default=None)),
    )


def findings(subjects: Sequence[Subject], seen: Look, exact: "Exact | None") -> Iterator[Finding]:
    yield _health(seen)
    for subject in subjects:
        tests = [test for test in seen.tests if test.subject is subject]
        if tests:
            yield from _subject(subject, tests, seen, exact)


def with_marginals_hint(
    findings: Sequence[Finding], subjects: Sequence[Subject], seen: Look
) -> list[Finding]:
    """Where a product fails and each of its entries passes as a marginal, say so."""
    factors = [subject for subject in subjects if subject.role == "posterior"]
    tests = [test for test in seen.tests if test.subject in factors]
    rejected = [test for test in tests if test.rejected]
    # Tests that only a product implies: between variables, or between an entry's coordinates.
    apart = [t for t in tests if t.kind == "dependence" or (t.subject.apart and not t.raw)]
    exact = [f for f in findings if (f.route, f.verdict) == ("exact", "disagrees")]
    gross = rejected or any(f.hint is None for f in exact)
    if (
        not (apart and gross)
        or seen.health.faults
        or any(subject.entry.parents for subject in factors)
        or any(test not in apart for test in rejected)
    ):
        return list(findings)
    hint = (
        "Each entry passes as a marginal, and their product is not the joint posterior. Claim "
        "them as `marginals`, or write one as a function of the other."
    )
    names = {subject.name for subject in factors}
    return [
        replace(f, hint=hint) if f.verdict == "disagrees" and f.variable in names else f
        for f in findings
    ]


def _health(seen: Look) -> Finding:
    health = seen.health
    hint = None
    if health.faults:
        message = " ".join(health.faults)
        if seen.draws.divergences:
            hint = "Raise target_accept, reparametrise the model, or try the slice sampler."
        elif seen.sampler in ("slice", "metropolis", "nuts"):
            hint = "This sampler mixes slowly here; the default one adapts to correlations."
        elif health.usable:
            hint = "Run longer chains, with a longer warm-up."
    elif seen.reached > seen.wanted and not seen.rejects:
        message = (
            f"The chains are healthy but resolve only {seen.reached:.2g}, "
            f"and {seen.wanted:g} is asked for."
        )
        hint = (
            f"That takes about {(seen.reached / seen.wanted) ** 2:.1f} times as many draws; "
            "or ask for a coarser resolution."
        )
    else:
        message = f"R-hat is at most {health.r_hat:.3f} and ESS at least {health.ess:,.0f}."
        return Finding(quantity="chains", verdict="agrees", route="health", message=message)
    return Finding(
        quantity="chains", verdict="inconclusive", route="health", message=message, hint=hint
    )


def _quantity(test: Test) -> str:
    if test.kind == "mean":
        return test.subject.mean_name
    return test.subject.name if test.kind in ("shape", "dependence") else test.subject.spread_name


def _subject(
    subject: Subject, tests: Sequence[Test], seen: Look, exact: "Exact | None"
) -> Iterator[Finding]:
    table = rows.from_draws(subject, tests, seen.draws, exact.fits.get(subject) if exact else None)
    if seen.health.faults:  # the errors of such chains are not known, so they reject nothing
        table = {place: replace(row, rejected=False) for place, row in table.items()}
    moments_fail = any(t.rejected for t in tests if t.kind not in ("shape", "dependence"))
    for quantity in dict.fromkeys(sorted(map(_quantity, tests), key=lambda q: q == subject.name)):
        places = [place for place, test in enumerate(tests) if _quantity(test) == quantity]
        own = [tests[place] for place in places]
        verdict: Outcome = seen.verdict_on(own)
        hint = blame = None
        worst = max(own, key=lambda test: abs(test.z) / test.limit)
        if verdict == "agrees":
            message = f"All {len(own)} tests pass; the largest |z| is {abs(worst.z):.1f}."
        elif verdict == "inconclusive":
            retest = seen.rejects and worst.rejected
            message = "It was rejected once, in the last run." if retest else "See the chains."
        elif moments_fail and all(test.kind in ("shape", "dependence") for test in own):
            verdict, message = "skipped", "The shape is not judged while the mean or the sd is off."
        else:
            message = _rejection(subject, own, worst)
            prior = exact.prior if exact else {}
            hint = hints.from_draws(subject, own, tests, seen.draws, prior.get(subject.name))
            outcome = exact.outcome(subject, quantity) if exact else "skipped"
            blame = blame_after(outcome)
        yield Finding(
            quantity=quantity,
            verdict=verdict,
            route="statistical",
            message=message,
            hint=hint,
            blame=blame,
            variable=subject.name,
            given=subject.entry.parents,
            file=subject.entry.place.file,
            line=subject.entry.place.line,
            rows=tuple(table[place] for place in places if place in table),
        )


def _rejection(subject: Subject, own: Sequence[Test], worst: Test) -> str:
    for test in own:
        if test.detail == "support":
            return f"{test.error:,.0f} of the draws are impossible under {subject.label}."
    return (
        f"The draws reject {subject.label} in {sum(test.rejected for test in own)} of {len(own)} "
        f"tests. The worst is {_STATISTICS[worst.kind]}, at z = {worst.z:.1f} against a limit "
        f"of {worst.limit:.1f}."
    )
