"""From findings to one verdict, in a sentence."""

import platform
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from importlib.metadata import version
from math import ceil, floor, log10

from conjucheck.results import Blame, Finding, Outcome, Resolution, Verdict

_BLAME: dict[Blame, str] = {
    "formula": "The formula is at fault.",
    "formula or model": "The formula and the model describe different posteriors.",
    "sampler": "The formula matches the model exactly, so the sampler is at fault.",
    "undetermined": (
        "Whether the formula or the sampler is at fault is undetermined: that takes an exact "
        "test against a model."
    ),
}


def overall(findings: Sequence[Finding]) -> Verdict:
    """Where nothing was checked, nothing agrees."""
    verdicts = {finding.verdict for finding in findings if finding.route != "health"} | {
        finding.verdict for finding in findings if finding.verdict != "agrees"
    }
    if "disagrees" in verdicts:
        return "disagrees"
    return "agrees" if "agrees" in verdicts and "inconclusive" not in verdicts else "inconclusive"


def blame(findings: Iterable[Finding]) -> Blame | None:
    blamed = {finding.blame for finding in findings if finding.verdict == "disagrees"}
    return next((candidate for candidate in _BLAME if candidate in blamed), None)


def blame_after(exact: Outcome) -> Blame:
    """For a claim that a sampler rejects, given what the exact route found."""
    blamed: dict[Outcome, Blame] = {"agrees": "sampler", "disagrees": "formula or model"}
    return blamed.get(exact, "undetermined")


def listed(names: Iterable[str], most: int = 6) -> str:
    unique = list(dict.fromkeys(names))
    if len(unique) > most:
        unique[most - 1 :] = [f"{len(unique) - most + 1} more"]
    return " and ".join([", ".join(unique[:-1]), unique[-1]] if len(unique) > 1 else unique)


def rounded_up(resolution: Resolution) -> Resolution:
    """To two digits, and never finer than the truth."""

    def up(value: float) -> float:
        unit = 10.0 ** (floor(log10(value)) - 1)
        return float(f"{ceil(value / unit) * unit:.2g}")

    return Resolution(**{name: value and up(value) for name, value in asdict(resolution).items()})


def summary(findings: Sequence[Finding], resolution: Resolution) -> str:
    verdict = overall(findings)
    if verdict == "disagrees":
        wrong = listed(f.quantity for f in findings if f.verdict == "disagrees")
        cause = blame(findings)
        return f"The check fails for {wrong}. {_BLAME[cause] if cause else ''}".strip()
    parts = []
    if verdict == "inconclusive":
        open_ = [f for f in findings if f.verdict == "inconclusive"]
        parts.append(f"No verdict. {open_[0].message}" if open_ else "Nothing could be checked.")
    elif resolution.mean and resolution.sd:
        parts.append(
            f"The draws match the closed form. A mean {resolution.mean:g} sd off, or an "
            f"sd {100 * resolution.sd:g}% off, would have been caught 99 times in 100."
        )
    if right := [f.quantity for f in findings if (f.route, f.verdict) == ("formula", "agrees")]:
        parts.append(f"Right on every problem tried: {listed(right)}.")
    if resolution.exact:
        unchecked = [f.quantity for f in findings if f.route == "exact" and f.verdict != "agrees"]
        unchecked = [name for name in unchecked if name != "log_evidence"]
        rest = f"; it does not cover {listed(unchecked)}" if unchecked else ""
        parts.append(f"Bayes' rule holds in the model to {resolution.exact:.0e} sd{rest}.")
    return " ".join(parts)


def versions(*libraries: str) -> dict[str, str]:
    names = ("conjucheck", "numpy", "scipy", *libraries)
    return {"python": platform.python_version()} | {name: version(name) for name in names}
