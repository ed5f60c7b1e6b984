"""The whole default procedure, NUTS included, on the built-in examples, which are right."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from conjucheck import families
from conjucheck.case import Case
from conjucheck.families.record import Family
from conjucheck.judge import judge
from conjucheck.results import Table, Verdict
from conjucheck.settings import Settings
from conjucheck.studies.rates import Rate
from conjucheck.studies.study import Study, finding
from conjucheck.studies.workers import Workers

RUNS = 10
MOST_INCONCLUSIVE = 0.01
_QUANTITIES = {"disagrees": "false alarms with NUTS", "inconclusive": "verdicts with NUTS"}
_LEAST = 10
_BLOCK = 10  # runs of one example in a row, so that a short study compiles one model


@dataclass(frozen=True)
class _Run:
    example: str
    seed: int
    verdict: Verdict
    repeated: bool  # whether the sampler ran more than once


def run(workers: Workers, chosen: Sequence[Family], runs: int = RUNS) -> Study:
    names = [example.name for family in chosen for example in family.examples]
    tasks = [names[i // _BLOCK % len(names)] for i in range(runs)]
    seen = workers.map("NUTS runs", _replicate, tasks)
    stated: dict[Verdict, float] = {
        "disagrees": Settings.of().false_alarm,
        "inconclusive": MOST_INCONCLUSIVE,
    }
    findings = []
    for verdict, most in stated.items():
        rate = Rate.of(r.verdict == verdict for r in seen)
        first = next((r for r in seen if r.verdict == verdict), None)
        findings.append(
            finding(
                _QUANTITIES[verdict],
                f"Correct NUTS runs said {verdict} in {rate}; the stated rate is {most:g}.",
                fails=rate.exceeds(most),
                runs=runs,
                least=_LEAST,
                hint=f"See one with: conjucheck compare {first.example} --seed {first.seed}"
                if first
                else None,
            )
        )
    groups = {name: [r for r in seen if r.example == name] for name in dict.fromkeys(tasks)}
    table = Table(
        title="The default procedure on correct examples, with a fresh seed for each run",
        columns={"example": "", "runs": ",", "sampled again": ","} | dict.fromkeys(stated, ","),
        rows=tuple(
            (
                name,
                len(group),
                sum(r.repeated for r in group),
                *(sum(r.verdict == verdict for r in group) for verdict in stated),
            )
            for name, group in (groups | ({"all": seen} if len(groups) > 1 else {})).items()
        ),
    )
    return Study(tuple(findings), (table,))


@cache
def _case(example: str) -> Case:
    return replace(families.example(example).make(), curve=None)


def _replicate(example: str, rng: np.random.Generator) -> _Run:
    seed = int(rng.integers(2**32))
    report = judge(_case(example), Settings.of(seed=seed))
    return _Run(example, seed, report.verdict, bool(report.chains and report.chains.runs > 1))
