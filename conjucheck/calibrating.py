"""`calibrate`."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from conjucheck import families, verdict
from conjucheck.errors import InputError, unknown
from conjucheck.report import Report
from conjucheck.settings import checked_seed
from conjucheck.studies import false_alarms, mistakes, power, real_runs, sbc, workers
from conjucheck.studies.rates import OWN_LEVEL
from conjucheck.studies.study import Study

OF_THE_JUDGE = ("false-alarms", "nuts", "power", "mistakes")
STUDIES = (*OF_THE_JUDGE, "sbc")
MOST_RUNS = 10_000_000


def calibrate(
    model: Any = None,
    *,
    family: str | None = None,
    study: str | Sequence[str] | None = None,
    runs: int | None = None,
    seed: int | None = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Report:
    """Measure the judge itself, or run simulation-based calibration of a model or a family.

    Args:
        model: A `pymc.Model`, or the path of a Python file that defines `model`.
        family: A built-in family. It also narrows the "nuts" and "mistakes" studies.
        study: One or more of "false-alarms", "nuts", "power", "mistakes" and "sbc". Default:
            "sbc" with a model or a family, and otherwise the other four.
        runs: The replicates of each study. Each has a small default of its own.
        seed: The same seed gives the same numbers, on any workers. None takes a fresh one.
        jobs: The number of processes. Default: one for each core.
        scheduler: The address of a Dask scheduler, to run there instead.
    """
    names = _studies(study, own=model is not None, named=family is not None)
    if model is not None and family is not None:
        raise InputError("Give a model or a family, not both.")
    chosen = list(families.FAMILIES.values()) if family is None else [families.family(family)]
    size = {} if runs is None else {"runs": _whole("runs", runs, MOST_RUNS)}
    jobs = None if jobs is None else _whole("jobs", jobs, 1024)
    seed = checked_seed(seed)
    # A model may be refused, so that comes before any slow work.
    if model is not None:
        subjects = [sbc.of_user(model)]
    else:
        subjects = [sbc.of_family(each) for each in chosen if "sbc" in names]
    done: list[Study] = []
    with workers.started(seed, jobs, scheduler) as pool:
        for name in names:
            match name:
                case "false-alarms":
                    done.append(false_alarms.run(pool, **size))
                case "nuts":
                    done.append(real_runs.run(pool, chosen, **size))
                case "power":
                    done.append(power.run(pool, **size))
                case "mistakes":
                    done.append(mistakes.run(pool, chosen, **size))
                case "sbc":
                    done += [sbc.run(pool, subject, **size) for subject in subjects]
    findings = tuple(finding for each in done for finding in each.findings)
    overall = verdict.overall(findings)
    failed = verdict.listed(f.quantity for f in findings if f.verdict == overall)
    summary = {
        "agrees": " ".join(f.message for f in findings),
        "disagrees": f"The calibration fails for {failed}.",
        "inconclusive": f"No verdict on {failed}.",
    }
    sampled = {"nuts", "mistakes", "sbc"} & set(names)
    return Report(
        title="Simulation-based calibration" if names == ["sbc"] else "Calibration of the judge",
        description="Where all is as stated, each finding here still disagrees with probability "
        f"up to {OWN_LEVEL:g}.",
        verdict=overall,
        summary=summary[overall],
        findings=findings,
        tables=tuple(table for each in done for table in each.tables),
        seed=seed,
        settings={"study": names, "family": family, "runs": size.get("runs")},
        versions=verdict.versions("arviz-stats", *(("pymc", "nutpie") if sampled else ())),
    )


def _studies(study: str | Sequence[str] | None, *, own: bool, named: bool) -> list[str]:
    if not study:
        return ["sbc"] if own or named else list(OF_THE_JUDGE)
    names = list(dict.fromkeys(study)) if isinstance(study, list | tuple) else [study]
    for name in names:
        if name not in STUDIES:
            raise unknown("study", str(name), STUDIES)
        if own and name != "sbc":
            raise InputError(f"The {name} study measures the judge, and takes no model.")
    return [str(name) for name in names]


def _whole(name: str, value: object, most: int) -> int:
    if not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from 1 to {most:,}; got {value!r}.")
    return int(value)
