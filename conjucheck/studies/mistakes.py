"""Plant each family's known mistakes, and see whether they are caught, placed and named."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, prod

import numpy as np

from conjucheck import families, verdict
from conjucheck.checks import budget, formulas
from conjucheck.claims.adapters import as_law
from conjucheck.claims.symbols import Mistake
from conjucheck.families.record import Family, ModelFault, SamplerFault
from conjucheck.judge import judge
from conjucheck.results import Blame, Finding, Table
from conjucheck.settings import Settings
from conjucheck.studies import synthetic
from conjucheck.studies.rates import Rate
from conjucheck.studies.study import Study, finding
from conjucheck.studies.workers import Workers

type Known = Mistake | ModelFault | SamplerFault

_SIDES = {Mistake: "formula", ModelFault: "model", SamplerFault: "sampler"}
_RESOLUTION = 0.05
_SPARE = 1.5  # an ESS is estimated, and the lowest estimate sets the resolution
_STATED_MISSES = 0.01  # for draws; a formula or a model is judged exactly, and may never be missed


@dataclass(frozen=True)
class _Run:
    caught: bool  # and blamed on the right quantity or side, alone
    named: bool


def run(workers: Workers, chosen: Sequence[Family], runs: int = 1) -> Study:
    """Every mistake is planted at least once."""
    known = {(f.name, i): each for f in chosen for i, each in enumerate(_known(f))}
    repeats = max(runs // max(len(known), 1), 1)
    seen = workers.map("mistakes", _replicate, list(known) * repeats)
    missed = []
    groups: dict[tuple[str, str], list[_Run]] = {}
    for i, ((family, _), each) in enumerate(known.items()):
        own = seen[i :: len(known)]
        groups.setdefault((family, _SIDES[type(each)]), []).extend(own)
        misses = Rate.of(not r.named for r in own)
        stated = _STATED_MISSES if isinstance(each, SamplerFault) else 0.0
        if misses.count == repeats or misses.exceeds(stated, len(known)):
            how = "not named" if all(r.caught for r in own) else "not caught"
            missed.append(f"{each.slip} ({family}; {how})")
    message = (
        f"Of {len(seen):,} plantings of {len(known)} known mistakes, "
        f"{sum(r.caught for r in seen):,} were caught and {sum(r.named for r in seen):,} named."
    )
    if missed:
        message += f" Missed: {'; '.join(missed)}."
    table = Table(
        title="Known mistakes",
        columns={"family": "", "in the": ""}
        | dict.fromkeys(("mistakes", "planted", "caught", "named"), ","),
        rows=tuple(
            (*key, len(g) // repeats, len(g), sum(r.caught for r in g), sum(r.named for r in g))
            for key, g in groups.items()
        ),
    )
    return Study(
        (finding("known mistakes", message, fails=bool(missed), runs=len(seen), least=1),), (table,)
    )


def _known(family: Family) -> tuple[Known, ...]:
    return (*family.mistakes, *family.model_faults, *family.sampler_faults)


def _replicate(task: tuple[str, int], rng: np.random.Generator) -> _Run:
    family, seed = families.family(task[0]), int(rng.integers(2**32))
    match known := _known(family)[task[1]]:
        case Mistake():
            wrong = _wrong(formulas.planted(family, known, seed))
            return _run({f.quantity for f in wrong} == {known.quantity}, known.slip, wrong)
        case ModelFault():
            # The exact route decides first, and needs no compiled sampler.
            settings = Settings.of(seed=seed, exact_only=True)
            report = judge(known.make(), settings)
            if report.verdict != "disagrees":
                report = judge(known.make(), Settings.of(seed=seed))
            return _blamed(report.findings, "formula or model", known.named)
        case SamplerFault():
            case = replace(known.make(), predictive={}, curve=None)
            settings = Settings.of(finished=True, seed=seed, resolution=_RESOLUTION)
            ((name, claim),) = case.posterior.items()
            size = prod(as_law(name, claim, None).shape)
            draws = ceil(_SPARE * budget.draws_needed(_RESOLUTION, settings.false_alarm, size) / 4)
            spoilt = known.spoil(synthetic.chains(claim, draws, 0.0, rng), case, rng)
            return _blamed(judge(case, settings, {name: spoilt}).findings, "sampler", known.named)


def _wrong(findings: Sequence[Finding]) -> list[Finding]:
    return [f for f in findings if f.verdict == "disagrees"]


def _blamed(findings: Sequence[Finding], side: Blame, words: str) -> _Run:
    wrong = _wrong(findings)
    return _run(verdict.blame(wrong) == side, words, wrong)


def _run(caught: bool, words: str, wrong: Sequence[Finding]) -> _Run:
    return _Run(caught, caught and any(words in (f.hint or "") for f in wrong))
