"""The phrases, and the order of findings, that every format shares."""

import re
from collections.abc import Sequence
from dataclasses import replace

from conjucheck.render.numbers import exists, number, percent
from conjucheck.results import Chains, Finding, Outcome, Resolution, Result, Route, Table

ROUTES: dict[Route, str] = {
    "exact": "exact route",
    "statistical": "statistical route",
    "health": "health check",
    "formula": "formula check",
    "calibration": "calibration",
}

# Control codes, reorderings of text, and what UTF-8 or XML cannot carry. Tab and newline stay.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """`text` with the characters that would act, and not show, spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def having(result: Result, *outcomes: Outcome) -> list[Finding]:
    """The findings with these verdicts, in the order of the verdicts."""
    return [f for outcome in outcomes for f in result.findings if f.verdict == outcome]


def written(result: Result, *outcomes: Outcome) -> list[Finding]:
    """The findings with these verdicts on formulas written in LaTeX, as they stand in the notes."""
    found = [f for f in result.findings if f.formula is not None and f.verdict in outcomes]
    files = {file: rank for rank, file in enumerate(dict.fromkeys(f.file for f in found))}
    return sorted(found, key=lambda f: (files[f.file], f.cell or 0, f.line or 0))


def unwritten(result: Result, *outcomes: Outcome) -> list[Finding]:
    """The other findings with these verdicts."""
    return [f for f in having(result, *outcomes) if f.formula is None]


def failures(result: Result) -> list[Finding]:
    outcomes: tuple[Outcome, ...] = ("disagrees", "inconclusive")
    found = written(result, *outcomes) + unwritten(result, *outcomes)
    # Where the chains are the cause, each quantity need not say so again above its numbers.
    sick = {f.part for f in found if f.route == "health"}
    return [f for f in found if not (f.verdict == "inconclusive" and f.rows and f.part in sick)]


def formulas(result: Result) -> list[Finding]:
    """The formulas in Python that agree, which get a line each."""
    return [f for f in unwritten(result, "agrees") if f.route == "formula" and not f.rows]


def only_formulas(result: Result) -> bool:
    return {finding.route for finding in result.findings} == {"formula"}


def parts(result: Result) -> list[Result]:
    """Each part of the report, with its own findings."""
    return [
        replace(
            p, findings=tuple(replace(f, part=None) for f in result.findings if f.part == p.title)
        )
        for p in result.parts
    ]


def overview(result: Result) -> Table:
    """A line for each part, unless the report has its own table of them."""
    if result.tables:
        return result.tables[0]
    columns = {
        "": "",
        "verdict": "",
        "mean (sd)": ".2g",
        "sd": ".1%",
        "exact (sd)": ".0e",
        "ESS": ",.0f",
    }
    rows = tuple(
        (
            p.title,
            p.verdict,
            p.resolution.mean,
            p.resolution.sd,
            p.resolution.exact,
            p.chains.ess if p.chains else None,
        )
        for p in result.parts
    )
    return Table(title="Verdicts and resolutions", columns=columns, rows=rows)


def name(finding: Finding, result: Result) -> str:
    """What to call a finding in its report."""
    if finding.variable is None:  # the rest would walk all of a long note's findings for each
        return f"{finding.part}: {finding.quantity}" if finding.part else finding.quantity
    if finding.part is None:
        return _name(finding, result.findings)
    return (
        f"{finding.part}: {_name(finding, [f for f in result.findings if f.part == finding.part])}"
    )


def names(result: Result) -> list[str]:
    return [name(finding, result) for finding in result.findings]


def _name(finding: Finding, among: Sequence[Finding]) -> str:
    """The quantity, and its variable where the report has that quantity of another too."""
    quantity, variable = finding.quantity, finding.variable
    if finding.given:
        return f"{quantity} given {', '.join(finding.given)}"
    if quantity == variable:
        sampled = [f for f in among if f.route == "statistical"]
        others = {f.quantity for f in sampled if f.variable == variable} - {quantity}
        # Where the mean and the spread have findings of their own, the quantiles are what is left.
        quantiles = finding.route == "statistical" and len(others) > 1
        return f"quantiles of {variable}" if quantiles else quantity
    if variable is None or variable in re.split(r"[\[\]() ,]", quantity):
        return quantity
    owners = {f.variable for f in among if f.quantity == quantity} - {None}
    return f"{quantity} of {variable}" if len(owners) > 1 else quantity


def location(finding: Finding) -> str:
    if finding.line is None:
        return finding.file or ""
    cell = f"cell {finding.cell}:" if finding.cell else ""
    return f"{finding.file}:{cell}{finding.line}" if finding.file else f"line {finding.line}"


def setting(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "default" if value is None else str(value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def resolution(limits: Resolution) -> dict[str, str]:
    """The smallest errors that the run would have caught, by what they are errors in."""
    phrases = (
        ("in a mean", limits.mean, f"{number(limits.mean, '.2g')} sd"),
        ("in an sd", limits.sd, percent(limits.sd, digits=2)),
        ("in a correlation", limits.correlation, number(limits.correlation, ".2g")),
        ("by the exact route", limits.exact, f"{number(limits.exact, '.2g')} sd"),
    )
    return {where: phrase for where, value, phrase in phrases if exists(value)}


def health(chains: Chains) -> dict[str, str]:
    """The diagnostics of the chains, by name."""
    return {
        "R-hat": number(chains.r_hat, ".3f"),
        "ESS": number(chains.ess, ",.0f"),
        "divergences": f"{chains.divergences:,}",
    }


def sampling(chains: Chains) -> str:
    """Where the draws came from, such as "nutpie, 4 chains of 1,000 draws"."""
    source = chains.sampler or "finished trace"
    runs = f", run {chains.runs} times" if chains.runs > 1 else ""
    return f"{source}, {counted(chains.chains, 'chain')} of {counted(chains.draws, 'draw')}{runs}"
